//! What only Windows has: the registry, display adapters and elevation.

use std::ffi::OsString;
use std::os::windows::io::{FromRawHandle, OwnedHandle};
use std::path::Path;

use windows_sys::Win32::Graphics::Gdi::{DISPLAY_DEVICEW, EnumDisplayDevicesW};
use windows_sys::Win32::Security::{
    GetSidSubAuthority, GetTokenInformation, TOKEN_MANDATORY_LABEL, TOKEN_QUERY,
    TokenIntegrityLevel,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, IsWow64Process, OpenProcessToken};
use winreg::RegKey;
use winreg::enums::HKEY_LOCAL_MACHINE;

use crate::doctor::facts::hardware::{Gpu, Vendor};
use crate::doctor::facts::registration::{Origin, Registration, RegistrationState, VENDORS_KEY};

const LAYERS_KEY: &str = r"SOFTWARE\Khronos\OpenCL\Layers";

/// Display adapters, and their software components.
const DEVICE_CLASSES: [&str; 2] = [
    r"SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}",
    r"SYSTEM\CurrentControlSet\Control\Class\{5c4c3332-344d-483c-8739-259e934c9cc8}",
];

pub fn drivers() -> Vec<Registration> {
    let value = if is_wow64() { "OpenCLDriverNameWow" } else { "OpenCLDriverName" };
    let mut found = Vec::new();
    for class in DEVICE_CLASSES {
        let Ok(devices) = RegKey::predef(HKEY_LOCAL_MACHINE).open_subkey(class) else { continue };
        for device in devices.enum_keys().flatten() {
            let named =
                devices.open_subkey(&device).and_then(|key| key.get_value::<OsString, _>(value));
            // The keys of adapters that are long gone stay behind, and the loader passes over them.
            if let Some(library) = named.ok().filter(|library| Path::new(library).exists()) {
                let origin = Origin::Adapter(format!(r"{class}\{device}"));
                found.push(Registration { library, origin, state: RegistrationState::Read });
            }
        }
    }
    found.extend(in_key(VENDORS_KEY, |number| number == 0));
    found
}

/// A layer's number is its place in the order, and turns nothing off.
pub fn layers() -> Vec<Registration> {
    in_key(LAYERS_KEY, |_| true)
}

fn in_key(name: &'static str, is_on: fn(u32) -> bool) -> Vec<Registration> {
    let Ok(key) = RegKey::predef(HKEY_LOCAL_MACHINE).open_subkey(name) else {
        return Vec::new();
    };
    let registration = |(library, _): (String, _)| {
        let state = match key.get_value(&library).map(is_on) {
            Ok(true) => RegistrationState::Read,
            Ok(false) => RegistrationState::TurnedOff,
            Err(_) => RegistrationState::Misread {
                flaw: "has a value that is no DWORD".to_owned(),
                read: OsString::new(),
            },
        };
        Registration { library: library.into(), origin: Origin::Registry(name), state }
    };
    key.enum_values().flatten().map(registration).collect()
}

/// Whether this is a 32-bit process on a 64-bit Windows.
fn is_wow64() -> bool {
    let mut answer = 0;
    // SAFETY: the handle stands for this process, and the answer goes to a valid place.
    unsafe { IsWow64Process(GetCurrentProcess(), &mut answer) != 0 && answer != 0 }
}

/// Whether the process's integrity level is above a plain user's, which is what Khronos' loader asks.
pub fn is_elevated() -> bool {
    const MEDIUM_INTEGRITY: u32 = 0x2000;
    let (mut token, mut label, mut size) = (std::ptr::null_mut(), [0_u64; 16], 0);
    // SAFETY: the buffer is aligned and has the room that is stated. On success it starts with a label
    // whose SID lies behind it and has one sub-authority, the level.
    unsafe {
        if OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token) == 0 {
            return false;
        }
        let _closed_on_drop = OwnedHandle::from_raw_handle(token);
        let (room, label) = (size_of_val(&label) as u32, label.as_mut_ptr());
        GetTokenInformation(token, TokenIntegrityLevel, label.cast(), room, &mut size) != 0
            && *GetSidSubAuthority((*label.cast::<TOKEN_MANDATORY_LABEL>()).Label.Sid, 0)
                > MEDIUM_INTEGRITY
    }
}

pub fn gpus() -> Vec<Gpu> {
    let text = |units: &[u16]| {
        String::from_utf16_lossy(units.split(|unit| *unit == 0).next().unwrap_or_default())
    };
    let mut gpus = Vec::new();
    for index in 0..64 {
        let mut adapter =
            DISPLAY_DEVICEW { cb: size_of::<DISPLAY_DEVICEW>() as u32, ..Default::default() };
        // SAFETY: the record is valid and states its own size.
        if unsafe { EnumDisplayDevicesW(std::ptr::null(), index, &mut adapter, 0) } == 0 {
            break;
        }
        let id = text(&adapter.DeviceID);
        let id =
            id.split_once("VEN_").and_then(|(_, id)| u32::from_str_radix(id.get(..4)?, 16).ok());
        let place = text(&adapter.DeviceString);
        gpus.extend(id.and_then(Vendor::of).map(|vendor| Gpu { vendor, place, pci: None }));
    }
    gpus
}
