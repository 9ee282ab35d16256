//! Every direction of one listener, as arrays for export.

use super::scoring::{bursts_for, received, sectors_of};
use super::{Engine, Failure, Host};
use crate::protocol::{Arrays, Hearing, Tabulate};
use crate::recipe::Preset;
use crate::spectra::by_ear;

impl<H: Host> Engine<H> {
    pub(super) async fn tabulate(&self, Tabulate { member, explain }: &Tabulate) -> Result<Arrays, Failure> {
        let front_end =
            explain.as_ref().map_or(Preset::Quick.recipe().front_end, |(model, _)| model.recipe.front_end);
        let inputs = self.fresh_inputs(member, front_end).await?;
        let directions = inputs.listener.directions.clone();
        let all: Vec<usize> = (0..directions.len()).collect();
        let Some((model, method)) = explain else {
            let spectra = all
                .iter()
                .flat_map(|&index| inputs.listener.near_ear_first(index))
                .collect::<Vec<_>>()
                .concat();
            return Ok(Arrays { directions, spectra, ..Arrays::default() });
        };
        let rows = received(model, &inputs, &all, &Hearing::default(), &mut bursts_for(&member.hash));
        let started_s = self.host.now_s();
        let mapped = self.mapped(model, *method, rows, sectors_of(&inputs, &all)).await?;
        let explain_s = self.host.now_s() - started_s;
        let spectra = mapped.rows.chunks(inputs.width()).flat_map(by_ear).collect::<Vec<_>>().concat();
        Ok(Arrays { directions, spectra, logits: mapped.logits, saliency: mapped.maps, explain_s })
    }
}
