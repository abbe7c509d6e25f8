//! The drivers that Windows' registry names.

use std::ffi::OsString;
use std::path::Path;

use winreg::RegKey;
use winreg::enums::HKEY_LOCAL_MACHINE;

use super::registrations::{Origin, Registration, Standing};

const VENDORS_KEY: &str = r"SOFTWARE\Khronos\OpenCL\Vendors";

/// Display adapters, and their software components.
const DEVICE_CLASSES: [&str; 2] = [
    r"SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}",
    r"SYSTEM\CurrentControlSet\Control\Class\{5c4c3332-344d-483c-8739-259e934c9cc8}",
];

const DRIVER_VALUE: &str =
    if cfg!(target_pointer_width = "32") { "OpenCLDriverNameWow" } else { "OpenCLDriverName" };

pub fn registrations() -> Vec<Registration> {
    let machine = RegKey::predef(HKEY_LOCAL_MACHINE);
    let mut found = Vec::new();
    for class in DEVICE_CLASSES {
        let Ok(devices) = machine.open_subkey(class) else { continue };
        for device in devices.enum_keys().flatten() {
            let named = devices
                .open_subkey(&device)
                .and_then(|key| key.get_value::<OsString, _>(DRIVER_VALUE));
            // The keys of adapters that are long gone stay behind, and the loader passes over them.
            if let Some(library) = named.ok().filter(|library| Path::new(library).exists()) {
                let origin = Origin::Registry(format!(r"{class}\{device}"));
                found.push(Registration { library, origin, standing: Standing::Read });
            }
        }
    }
    if let Ok(vendors) = machine.open_subkey(VENDORS_KEY) {
        for (library, _) in vendors.enum_values().flatten() {
            let standing = match vendors.get_value::<u32, _>(&library) {
                Ok(0) => Standing::Read,
                Ok(_) => Standing::TurnedOff,
                Err(_) => Standing::Misread {
                    flaw: "has a value that is no DWORD".to_owned(),
                    read: OsString::new(),
                },
            };
            let origin = Origin::Registry(VENDORS_KEY.to_owned());
            found.push(Registration { library: library.into(), origin, standing });
        }
    }
    found
}
