//! What to install, on each kind of system.

/// A family of systems that share a package manager.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Debian,
    Fedora,
    Suse,
    Arch,
    Alpine,
    FreeBsd,
    OtherUnix,
    Windows,
    Cygwin,
    MacOs,
    Android,
}

/// Something that a machine may lack. Each feature asks for some of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) enum Need {
    Loader,
    LinkLibrary,
    Headers,
    CpuDriver,
    NvidiaDriver,
    AmdDriver,
    IntelDriver,
}

impl Family {
    /// The family of the machine that this code runs on.
    pub fn here() -> Self {
        match std::env::consts::OS {
            "windows" => Self::Windows,
            "cygwin" => Self::Cygwin,
            "macos" => Self::MacOs,
            "android" => Self::Android,
            "freebsd" => Self::FreeBsd,
            _ => Self::from_os_release(
                &std::fs::read_to_string("/etc/os-release").unwrap_or_default(),
            ),
        }
    }

    pub fn from_os_release(text: &str) -> Self {
        for line in text.lines() {
            let Some(("ID" | "ID_LIKE", names)) = line.trim().split_once('=') else {
                continue;
            };
            for name in names.split([' ', '"', '\'']) {
                return match name {
                    "debian" | "ubuntu" => Self::Debian,
                    "fedora" | "rhel" | "centos" => Self::Fedora,
                    "suse" | "opensuse" => Self::Suse,
                    "arch" => Self::Arch,
                    "alpine" => Self::Alpine,
                    _ => continue,
                };
            }
        }
        Self::OtherUnix
    }

    /// The command that meets the need, where the system has one.
    pub fn command(self, need: Need) -> Option<String> {
        // The columns are the variants of `Need`, in order.
        #[rustfmt::skip]
        let (install, packages) = match self {
            Self::Debian => ("sudo apt install", ["ocl-icd-libopencl1", "ocl-icd-opencl-dev", "opencl-c-headers", "pocl-opencl-icd", "", "mesa-opencl-icd", "intel-opencl-icd"]),
            Self::Fedora => ("sudo dnf install", ["ocl-icd", "ocl-icd-devel", "opencl-headers", "pocl", "", "rocm-opencl", "intel-opencl"]),
            Self::Suse => ("sudo zypper install", ["libOpenCL1", "ocl-icd-devel", "opencl-headers", "pocl", "", "Mesa-libRusticlOpenCL", "intel-opencl"]),
            Self::Arch => ("sudo pacman -S", ["ocl-icd", "ocl-icd", "opencl-headers", "pocl", "opencl-nvidia", "rocm-opencl-runtime", "intel-compute-runtime"]),
            Self::Alpine => ("apk add", ["opencl", "opencl-dev", "opencl-headers", "", "", "mesa-rusticl", "mesa-rusticl"]),
            Self::FreeBsd => ("pkg install", ["ocl-icd", "ocl-icd", "opencl", "pocl", "", "", ""]),
            Self::Windows => ("vcpkg install", ["", "opencl", "opencl", "", "", "", ""]),
            Self::Cygwin => ("setup-x86_64.exe -q -P", ["", "libOpenCL-devel", "libOpenCL-devel", "", "", "", ""]),
            Self::MacOs => ("brew install", ["", "opencl-icd-loader", "opencl-headers", "", "", "", ""]),
            Self::OtherUnix | Self::Android => return None,
        };
        let package = packages[need as usize];
        (!package.is_empty()).then(|| format!("{install} {package}"))
    }

    /// How to meet the need, as a clause that starts with a verb.
    pub fn advice(self, need: Need) -> String {
        if let Some(command) = self.command(need) {
            return format!("run `{command}`");
        }
        let clause = match (self, need) {
            (_, Need::Headers) => "install Khronos' OpenCL-Headers",
            (Self::Android, _) => {
                "list the vendor's library in AndroidManifest.xml, or Android hides it from the app: \
                 <uses-native-library android:name=\"libOpenCL.so\" android:required=\"false\"/>"
            }
            (Self::MacOs, _) => "update macOS, which has OpenCL built in",
            (Self::Windows | Self::Cygwin, Need::Loader) => {
                "install the display driver from NVIDIA, AMD or Intel, which brings OpenCL.dll"
            }
            (Self::Windows | Self::Cygwin, Need::CpuDriver) => {
                "install Intel's CPU Runtime for OpenCL Applications"
            }
            (_, Need::Loader | Need::LinkLibrary) => {
                "install an OpenCL loader (ocl-icd, or Khronos' OpenCL-ICD-Loader)"
            }
            (_, Need::CpuDriver) => "install PoCL",
            (Self::Windows | Self::Cygwin, _) => "install the display driver from the GPU's maker",
            (_, Need::NvidiaDriver) => {
                "install NVIDIA's driver with its OpenCL part (Debian: nvidia-opencl-icd; Ubuntu: \
                 libnvidia-compute-*; in a container, NVIDIA_DRIVER_CAPABILITIES must hold `compute`)"
            }
            (_, Need::AmdDriver) => "install ROCm's OpenCL runtime or Mesa's Rusticl",
            (_, Need::IntelDriver) => "install Intel's compute-runtime",
        };
        clause.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_derivative_gets_its_parents_packages() {
        let rocky = "NAME=\"Rocky\"\r\nID=\"rocky\"\r\nID_LIKE=\"rhel centos fedora\"\r\n";
        let advice = Family::from_os_release(rocky).advice(Need::Loader);
        assert_eq!(advice, "run `sudo dnf install ocl-icd`");
        assert_eq!(Family::from_os_release("ID=nixos"), Family::OtherUnix);
    }
}
