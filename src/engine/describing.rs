//! One file's impulse responses and what is measured on them, for its health report and its sound.

use super::{Engine, Failure, Host};
use crate::geometry::Nearest;
use crate::health::{Details, Excerpt};
use crate::protocol::{Describe, Excerpts};

impl<H: Host> Engine<H> {
    pub(super) async fn describe(&self, request: &Describe) -> Result<Details, Failure> {
        self.examined(&request.member)
            .await
            .map(|examined| Details::of(&examined.measurement, &examined.listener))
    }

    pub(super) async fn excerpts(&self, request: &Excerpts) -> Result<Vec<Excerpt>, Failure> {
        let examined = self.examined(&request.member).await?;
        let nearest = Nearest::new(&examined.listener.directions);
        let points = request.directions.iter().filter_map(|direction| nearest.one(direction.vector(), 180.0));
        Ok(points.map(|point| Excerpt::of(&examined.measurement, point)).collect())
    }
}
