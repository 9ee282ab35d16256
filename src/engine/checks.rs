//! Runs the networks behind each saliency check.

use super::scoring::{bursts_for, received, sectors_of};
use super::training::Purpose;
use super::{Engine, Failure, Host};
use crate::corpus::Member;
use crate::geometry::{evenly, thinned};
use crate::maps::{Check, CheckResult};
use crate::network::Network;
use crate::protocol::{Hearing, RunCheck, Train};
use crate::random;
use crate::recipe::{Method, Model, Recipe, Schedule, memory};
use crate::saliency::checks::{
    Judgement, Mapped, deletion, planted_cue, random_weights, seeds, without_network,
};
use crate::wording::counted;
use itertools::Itertools;

const MOST_PEOPLE: usize = 24;
/// Shared among the people. Intervals are over people, so more directions would add little.
const DIRECTIONS: usize = 1200;

/// The recipe with its training cut to what someone will wait for.
fn shortened(recipe: &Recipe, train: &[Member]) -> Recipe {
    const MOST_SAMPLES: u64 = Check::MOST_SAMPLES;
    let most_epochs = MOST_SAMPLES.div_ceil(memory::rows_wanted(recipe, train).max(1) as u64) as u32;
    let schedule = match recipe.schedule {
        Schedule::OneCycle { samples, pooled_samples } => Schedule::OneCycle {
            samples: samples.min(MOST_SAMPLES),
            pooled_samples: pooled_samples.min(MOST_SAMPLES),
        },
        schedule => schedule.with_epochs(schedule.epochs().unwrap_or(1).min(most_epochs)),
    };
    Recipe { schedule, ..recipe.clone() }
}

impl<H: Host> Engine<H> {
    async fn map_people(
        &self,
        model: &Model,
        method: Method,
        members: &[&Member],
        purpose: Purpose,
    ) -> Result<Vec<Mapped>, Failure> {
        let mut people = Vec::new();
        for member in members {
            self.progress("Making maps", people.len() as f32 / members.len() as f32, None).await;
            let inputs = self.inputs_for(purpose, member, model.recipe.front_end).await?;
            let kept = thinned(&inputs.listener.directions, (DIRECTIONS / members.len()).min(400));
            let rows = received(model, &inputs, &kept, &Hearing::default(), &mut bursts_for(&member.hash));
            people.push(self.mapped(model, method, rows, sectors_of(&inputs, &kept)).await?);
        }
        Ok(people)
    }

    async fn retrained(&self, request: &RunCheck, seed: u64, purpose: Purpose) -> Result<Model, Failure> {
        let recipe = shortened(&request.model.recipe, &request.people.train);
        Ok(self
            .train(&Train { recipe, seed, people: request.people.clone(), resume: None }, purpose)
            .await?
            .last
            .model)
    }

    async fn deletion(&self, model: &Model, people: &[Mapped]) -> Result<Judgement, Failure> {
        let network = Network::new(model.plan(), &model.parameters, &self.device);
        let (mut random, mut survivals) = (random::stream(model.seed, "deletion"), Vec::new());
        for (place, person) in people.iter().enumerate() {
            self.progress("Deleting bands", place as f32 / people.len() as f32, None).await;
            let logits =
                self.logits(&network, &deletion::damaged_rows(person, &model.baseline, &mut random)).await?;
            survivals.extend(deletion::survival(person, &logits));
        }
        Ok(deletion::judge(&survivals))
    }

    /// One result for each method. They share the networks that a check trains.
    pub(super) async fn check(&self, request: &RunCheck) -> Result<Vec<CheckResult>, Failure> {
        let RunCheck { check, model, methods, people } = request;
        let tested: Vec<&Member> = people.test.iter().unique_by(|member| &member.person).collect();
        let tested: Vec<&Member> = evenly(tested.len(), MOST_PEOPLE).map(|at| tested[at]).collect();
        if tested.is_empty() {
            return Err(Failure::Impossible("A check needs at least one person to make maps of.".into()));
        }
        let purpose = if *check == Check::PlantedCue { Purpose::PlantedCue } else { Purpose::Check };
        let mut models = Vec::new();
        for offset in 1..=check.trainings() as u64 {
            models.push(self.retrained(request, model.seed.wrapping_add(offset), purpose).await?);
        }
        if models.is_empty() {
            models.push(Model::clone(model));
        }
        if *check == Check::RandomWeights {
            models.extend(random_weights::redrawn(model));
        }

        let (frequencies_hz, mut results) = (model.recipe.front_end.frequencies_hz(), Vec::new());
        let databases = tested.iter().map(|member| &member.database).unique().join(", ");
        let basis = format!("{} of {databases}", counted(tested.len(), "person"));
        for &method in methods {
            let mut maps = Vec::new();
            for model in &models {
                maps.push(self.map_people(model, method, &tested, purpose).await?);
            }
            let Judgement { outcome, verdict, measures, curves } = match check {
                Check::Deletion => self.deletion(model, &maps[0]).await?,
                Check::PlantedCue => planted_cue::judge(&maps[0], &frequencies_hz),
                Check::RandomWeights => {
                    random_weights::judge(&maps[0], [&maps[1], &maps[2]], &frequencies_hz)
                }
                Check::Seeds => seeds::judge(&maps[0], &maps[1]),
                Check::WithoutNetwork => without_network::judge(&maps[0], &frequencies_hz),
            };
            results.push(CheckResult {
                check: *check,
                method,
                outcome,
                verdict,
                basis: basis.clone(),
                measures,
                curves,
            });
        }
        Ok(results)
    }
}
