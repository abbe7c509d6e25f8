//! The rules on machines that exist only as facts. No trial runs here, so a hypothesis holds only if it
//! needs none; the tests of the command run the trials.

mod experiments;
mod facts_alone;

use crate::advice::Family;
use crate::doctor::facts::driver::Driver;
use crate::doctor::facts::hardware::{Access, DeviceFile, DeviceFileKind, Gpu, PciFacts, Vendor};
use crate::doctor::facts::loader::Loader;
use crate::doctor::facts::machine::{LoaderState, Machine};
use crate::doctor::facts::registration::{Origin, Registration, RegistrationState, Vendors};
use crate::doctor::facts::run::{DeviceFacts, Ending, Run};
use crate::doctor::facts::{known, run::PlatformFacts};
use crate::runtime::DeviceKind;

const FOLDER: &str = "/etc/OpenCL/vendors";

/// Debian with ocl-icd, for a user who is not root.
fn debian() -> Machine {
    let strings = format!("OCL_ICD_VENDORS\0OPENCL_VENDOR_PATH\0{FOLDER}\0");
    let mut machine = Machine {
        loader_state: LoaderState::Loaded,
        loader: Loader::from_bytes("/usr/lib/libOpenCL.so.1".as_ref(), strings.as_bytes()),
        vendors: Vendors::Folder { path: FOLDER.into(), by: None },
        system_folder: Some("/usr/lib".into()),
        ..Machine::new(Family::Debian)
    };
    machine.files.paths.insert(FOLDER.into(), false);
    machine
}

fn loads() -> Run {
    Run { file: Some("library".into()), ..Run::default() }
}

fn crashes() -> Run {
    Run { ending: Ending::Crashed("signal 11".to_owned()), ..loads() }
}

fn has(kind: DeviceKind, vendor_id: u32) -> Run {
    let name = format!("{kind} of {vendor_id:x}");
    let device = DeviceFacts {
        name: name.clone(),
        kind,
        platform: name.clone(),
        platform_index: 0,
        vendor_id,
        version: String::new(),
        driver_version: String::new(),
        memory: 0,
        images: false,
        tests: Vec::new(),
    };
    Run {
        platforms: vec![PlatformFacts { name, version: String::new() }],
        devices: vec![device],
        ..loads()
    }
}

impl Machine {
    /// Registers a driver. What it does alone, it does through the loader too.
    fn driver(mut self, library: &str, alone: Run) -> Self {
        let file = format!("{FOLDER}/{}.icd", known::icd_name(library.as_ref()));
        let (origin, state) = (Origin::File(file.into()), RegistrationState::Read);
        self.through_loader.devices.extend(alone.devices.clone());
        if alone.is_fatal() {
            self.through_loader.ending = alone.ending.clone();
        }
        let file = Some(format!("/usr/lib/{library}").into());
        let driver = Driver::new(Registration { library: library.into(), origin, state });
        self.drivers.push(Driver { real_file: file.clone(), file, alone, ..driver });
        self
    }

    fn pocl(self) -> Self {
        self.driver("libpocl.so.2", has(DeviceKind::Cpu, 0))
    }

    fn gpu(mut self, vendor: Vendor, device_id: u32, module: Option<&str>) -> Self {
        let pci = Some(PciFacts { device_id, module: module.map(str::to_owned) });
        self.hardware.gpus.push(Gpu { vendor, place: "slot".to_owned(), pci });
        self
    }

    fn files(mut self, names: &str, access: Access) -> Self {
        for name in names.split(' ') {
            let (path, kind) = (format!("/dev/{name}").into(), DeviceFileKind::of(name).unwrap());
            self.hardware.device_files.push(DeviceFile { path, kind, access: access.clone() });
        }
        self
    }

    fn set(mut self, name: &str, value: &str) -> Self {
        self.variables.0.insert(name.to_owned(), value.into());
        self
    }

    fn changed(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }
}
