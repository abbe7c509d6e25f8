//! A rotation's geometry, and the CPU's reference for it.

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

    /// Compares every channel of every pixel with the reference.
    pub fn check(self, source: &Picture, result: &[u8], tolerance: u8) -> Result<(), Error> {
        let width = source.width as usize;
        for (index, found) in result.as_chunks::<4>().0.iter().enumerate() {
            let (x, y) = (index % width, index / width);
            let expected = self.reference(source, x, y);
            let off = |channel: usize| found[channel].abs_diff(expected[channel]) > tolerance;
            if off(0) || off(1) || off(2) || off(3) {
                let difference =
                    format!("pixel ({x}, {y}) is {found:?}, but should be {expected:?}");
                return Err(Error::WrongResult { difference });
            }
        }
        Ok(())
    }

    fn reference(self, source: &Picture, x: usize, y: usize) -> [u8; 4] {
        let (width, height) = (f64::from(source.width), f64::from(source.height));
        let (centre_x, centre_y) = ((width - 1.0) / 2.0, (height - 1.0) / 2.0);
        let (cosine, sine) = self.as_floats();
        let (dx, dy) = (x as f64 - centre_x, y as f64 - centre_y);
        let (from_x, from_y) =
            (centre_x + cosine * dx - sine * dy, centre_y + sine * dx + cosine * dy);

        let (left, top) = (from_x.floor(), from_y.floor());
        let mut sum = [0.5; 4];
        for (column, row) in
            [(left, top), (left + 1.0, top), (left, top + 1.0), (left + 1.0, top + 1.0)]
        {
            if column >= 0.0 && column < width && row >= 0.0 && row < height {
                let weight = (1.0 - (from_x - column).abs()) * (1.0 - (from_y - row).abs());
                let start = (row as usize * source.width as usize + column as usize) * 4;
                for (total, channel) in sum.iter_mut().zip(&source.rgba[start..start + 4]) {
                    *total += weight * f64::from(*channel);
                }
            }
        }
        [sum[0] as u8, sum[1] as u8, sum[2] as u8, sum[3] as u8]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grey(levels: &[u8]) -> Vec<u8> {
        levels.iter().flat_map(|level| [*level; 4]).collect()
    }

    #[test]
    fn a_quarter_turn_takes_the_right_edge_to_the_top_and_nothing_else_passes() {
        let source = Picture::new(2, 2, grey(&[10, 60, 110, 160])).unwrap();
        let rotation = Rotation::new(90.0).unwrap();
        rotation.check(&source, &grey(&[60, 160, 10, 110]), 0).unwrap();

        let clockwise = rotation.check(&source, &grey(&[110, 10, 160, 60]), 3);
        assert!(clockwise.unwrap_err().to_string().contains("pixel (0, 0)"));
        let last_is_off = rotation.check(&source, &grey(&[60, 160, 10, 114]), 3);
        assert!(last_is_off.unwrap_err().to_string().contains("pixel (1, 1)"));
    }

    #[test]
    fn an_angle_that_is_no_number_is_refused() {
        assert!(Rotation::new(f64::NAN).is_err() && Rotation::new(f64::INFINITY).is_err());
    }
}
