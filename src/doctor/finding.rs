//! What the doctor can find. `docs/troubleshooting.md` has a row for each code.

use super::remedy::Step;
use crate::doctor::child::DeviceFacts;

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        /// A code's name never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code { $($variant,)* }

        impl Code {
            #[cfg(test)]
            const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

codes! {
    BuildFails = "build-fails",
    CygwinLoader = "cygwin-loader",
    NoLoader = "no-loader",
    LoaderFails = "loader-fails",
    VendorsNotAFolder = "vendors-not-a-folder",
    VendorsFolderMissed = "vendors-folder-missed",
    VariableIgnored = "variable-ignored",
    IcdMalformed = "icd-malformed",
    IcdWrongExtension = "icd-wrong-extension",
    NoDriver = "no-driver",
    DriverUnregistered = "driver-unregistered",
    DriverMissing = "driver-missing",
    DriverWrongProcessor = "driver-wrong-processor",
    DriverLacksDependency = "driver-lacks-dependency",
    DriverUnloadable = "driver-unloadable",
    DriverCrashes = "driver-crashes",
    DriverHangs = "driver-hangs",
    DriverNoDevice = "driver-no-device",
    DriverSkipped = "driver-skipped",
    DriverDuplicate = "driver-duplicate",
    RusticlNotEnabled = "rusticl-not-enabled",
    KernelBuildFails = "kernel-build-fails",
    KernelWrongResult = "kernel-wrong-result",
    KernelFails = "kernel-fails",
    DeviceFileForbidden = "device-file-forbidden",
    DeviceFileMissing = "device-file-missing",
    GpuWithoutDriver = "gpu-without-driver",
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Problem,
    /// Worth knowing, but it leaves the exit code at 0.
    Warning,
}

/// What must be seen in a trial for its fix to count as verified.
pub enum Proof {
    /// No trial could show anything.
    None,
    /// Each of these devices, as often as it is listed here.
    Devices(Vec<DeviceFacts>),
    /// A device that programs do not get now.
    NewDevice,
}

pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    /// Printable, but for line breaks of its own.
    pub message: String,
    pub fix: Vec<Step>,
    pub proof: Proof,
    pub verified: bool,
}

impl Finding {
    pub fn new(code: Code, message: String, fix: Vec<Step>) -> Self {
        Self {
            code,
            severity: Severity::Problem,
            message,
            fix,
            proof: Proof::None,
            verified: false,
        }
    }

    pub fn proven_by(self, proof: Proof) -> Self {
        Self { proof, ..self }
    }

    pub fn only_warning_if(self, harmless: bool) -> Self {
        Self { severity: if harmless { Severity::Warning } else { self.severity }, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::Code;

    #[test]
    fn the_troubleshooting_page_explains_every_code() {
        let page = include_str!("../../docs/troubleshooting.md");
        for code in Code::ALL {
            assert!(page.contains(&format!("| `{}` |", code.name())), "{code:?} has no row");
        }
    }
}
