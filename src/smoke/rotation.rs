//! A rotation's geometry.

use super::error::Error;
use super::picture::Picture;

/// One, with 32 bits of fraction.
const ONE: f64 = (1_u64 << 32) as f64;

/// The cosine and sine in fixed point, in which a quarter turn is exact.
#[derive(Clone, Copy)]
pub(super) struct Rotation {
    pub cosine: i64,
    pub sine: i64,
}

impl Rotation {
    pub fn new(degrees: f64) -> Result<Self, Error> {
        if !degrees.is_finite() {
            let reason = format!("the angle must be a finite number of degrees, not {degrees}");
            return Err(Error::BadInput { reason });
        }
        let (sine, cosine) = (degrees % 360.0).to_radians().sin_cos();
        let [cosine, sine] = [(cosine * ONE).round() as i64, (sine * ONE).round() as i64];
        Ok(Self { cosine, sine })
    }

    pub fn as_floats(self) -> (f64, f64) {
        (self.cosine as f64 / ONE, self.sine as f64 / ONE)
    }

    /// Where the first pixel comes from, in fixed point.
    pub fn origin(self, picture: &Picture) -> (i64, i64) {
        let (right, bottom) = (i64::from(picture.width) - 1, i64::from(picture.height) - 1);
        (
            (right << 31) - right * self.cosine / 2 + bottom * self.sine / 2,
            (bottom << 31) - right * self.sine / 2 - bottom * self.cosine / 2,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_angle_that_is_no_number_is_refused() {
        assert!(Rotation::new(f64::NAN).is_err() && Rotation::new(f64::INFINITY).is_err());
    }
}
