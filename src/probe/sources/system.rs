//! What the operating system itself brings: Apple's framework, and the loader that programs get.

use super::{Place, Sources};
use crate::probe::folder::Naming;
use crate::probe::host::Host;
use crate::probe::startup;
use crate::probe::target::{System, Target};

/// The framework in the SDK that `SDKROOT` names.
pub(super) fn framework(sources: &mut Sources<'_>) {
    if sources.target.system != System::MacOs {
        return;
    }
    // Xcode also takes a name such as `macosx` here, which is no folder.
    for sdk in sources.host.paths("SDKROOT").into_iter().filter(|sdk| sdk.is_dir()) {
        let framework = sdk.join("System/Library/Frameworks/OpenCL.framework");
        sources.places.push(Place {
            source: "SDKROOT".to_owned(),
            files: vec![(framework, Naming::Link)],
            includes: Vec::new(),
        });
    }
}

pub(super) fn loaders(host: &Host, target: &Target) -> Place {
    let files = match target.system {
        _ if !host.shares_system_with(target) => Vec::new(),
        // Not `PATH`, where debuggers keep look-alikes.
        System::MinGw => startup::in_system(host, target, "OpenCL.dll"),
        // MSVC cannot link a DLL, and on Cygwin the stand-in reaches both loaders.
        System::Msvc | System::Cygwin | System::MacOs | System::Android => Vec::new(),
        _ => {
            let mut files = startup::configured(host, target, "libOpenCL.so.1");
            files.extend(startup::in_system(host, target, "libOpenCL.so.1"));
            files
        }
    };
    Place {
        source: "system".to_owned(),
        files: files.into_iter().map(|file| (file, Naming::RunTime)).collect(),
        includes: Vec::new(),
    }
}
