//! Training one model, scoring it and keeping it.

use super::{intake, keeping, until};
use crate::platform::now_s;
use crate::state::{self, KeptModel, Library, State, View};
use crate::workers::{Job, Place, Stop, device, pool};
use itertools::Itertools;
use pinnascope::corpus::{Member, People};
use pinnascope::project::{Notes, Settings, name_for};
use pinnascope::protocol::{Assess, Checkpoint, DIVERGED, Event, Hearing, Train, Trained};
use pinnascope::recipe::{Model, Recipe, memory};
use pinnascope::scores::FileScore;
use pinnascope::simulate::Parts;
use std::rc::Rc;

pub const TITLE: &str = "Training";
const UNFINISHED: &str = "Stopped early: this is the best model so far.";
pub const AT_CHANCE: &str = "the network stayed at chance and learnt nothing";

/// The most samples that a training will see.
pub fn samples(recipe: &Recipe, people: &People) -> u64 {
    let databases = people.train.iter().map(|member| &member.database).unique().count();
    recipe.schedule.steps(
        memory::rows_wanted(recipe, &people.train).min(memory::most_rows(recipe)),
        recipe.batch,
        databases,
    ) * recipe.batch as u64
}

pub async fn run(job: Job, request: Train, on_event: impl FnMut(Event)) -> Result<(Trained, Place), Stop> {
    request.recipe.validate()?;
    let place = device::choose(job, &request.recipe, samples(&request.recipe, &request.people)).await?;
    let trained = job
        .ask_with(place, memory::training_bytes(&request.recipe, &request.people.train), request, on_event)
        .await;
    if place == Place::Gpu && trained.as_ref().is_err_and(|stop| *stop != DIVERGED.into()) {
        state::update(|state| state.gpu_failed = true);
    }
    Ok((trained?, place))
}

/// Scores files on all the workers of a place.
pub async fn score(
    job: Job,
    place: Place,
    model: &Rc<Model>,
    members: &[Member],
) -> Result<Vec<FileScore>, Stop> {
    let hearing = Hearing::default();
    let part = |members: &[Member]| {
        job.ask_with(
            place,
            0,
            Assess { model: model.clone(), members: members.into(), hearing: hearing.clone() },
            |_| {},
        )
    };
    let parts =
        futures::future::try_join_all(members.chunks(members.len().div_ceil(pool::size()).max(1)).map(part))
            .await?;
    Ok(parts.into_iter().flatten().map(|assessment| assessment.score).collect())
}

pub async fn start(Settings { recipe, seed }: Settings) -> Result<(), Stop> {
    let people = state::current().library.people(recipe.split, seed)?;
    follow(name_for(js_sys::Math::random().to_le_bytes()), Train { recipe, seed, people, resume: None }).await
}

/// One click, whatever is loaded: adds simulated listeners if the files cannot be split. Without a
/// recipe it takes the Train view's.
pub async fn start_anyhow(recipe: Option<Recipe>) -> Result<(), Stop> {
    state::update(|state| state.route.view = View::Train);
    until(State::has_read_all).await;
    let state = state::current();
    let Settings { recipe: own, seed } = state.settings.clone();
    let recipe = recipe.unwrap_or(own);
    if state.library.split(recipe.split, seed).is_err() {
        intake::simulate(1, Parts::default()).await?;
    }
    start(Settings { recipe, seed }).await
}

pub async fn resume(name: String, checkpoint: Rc<Checkpoint>) -> Result<(), Stop> {
    until(State::has_read_all).await;
    let model = &checkpoint.model;
    let people = model
        .people_among(&state::current().library.members)
        .ok_or("Some of this training's files are not loaded. Add them again, then resume.")?;
    follow(name, Train { recipe: model.recipe.clone(), seed: model.seed, people, resume: Some(checkpoint) })
        .await
}

/// Shows a training as it goes. However it ends, its best model so far is kept.
async fn follow(name: String, request: Train) -> Result<(), Stop> {
    const STORE_EVERY_S: f64 = 2.0;
    if state::current().live.is_some() {
        return Err("A training is running already. Wait for it, or cancel it.".into());
    }
    let (test, mut latest, mut stored_s) = (request.people.test.clone(), request.resume.clone(), f64::MIN);
    state::update(|state| (state.interrupted.remove(&name), state.live = Some(latest.clone())));
    let outcome = Job::run(TITLE, async |job| {
        run(job, request, |event| match event {
            Event::Progress(progress) => job.show(progress),
            Event::Checkpoint(checkpoint) => {
                if now_s() - stored_s > STORE_EVERY_S {
                    keeping::keep_checkpoint(&name, &checkpoint);
                    stored_s = now_s();
                }
                latest = Some(Rc::from(checkpoint));
                state::update(|state| state.live = Some(latest.clone()));
            }
            _ => {}
        })
        .await
    })
    .await;

    let kept = match (outcome, latest) {
        (Ok((trained, _)), _) => {
            let kept = keep(&trained.last, None, &test).await;
            keeping::forget_checkpoint(&name);
            kept
        }
        (Err(stop), Some(checkpoint)) => {
            if let Stop::Failed(reason) = stop {
                state::warn(format!(
                    "{reason} The best model so far is kept, and the Train view can resume from it."
                ));
            }
            keeping::keep_checkpoint(&name, &checkpoint);
            state::update(|state| state.interrupted.insert(name, checkpoint.clone()));
            keep(&checkpoint, Some(UNFINISHED), &test).await
        }
        (Err(stop), None) => Err(stop),
    };
    state::update(|state| state.live = None);
    kept
}

pub async fn keep_unfinished(checkpoint: Rc<Checkpoint>) -> Result<(), Stop> {
    let people = checkpoint.model.people_among(&state::current().library.members).unwrap_or_default();
    keep(&checkpoint, Some(UNFINISHED), &people.test).await
}

/// Keeps a checkpoint's model, scores it, and makes it the one on show. A remark says why it is unfinished.
async fn keep(checkpoint: &Checkpoint, remark: Option<&str>, test: &[Member]) -> Result<(), Stop> {
    if remark.is_none() && checkpoint.history.stayed_at_chance() {
        return Err(format!(
            "The training failed: {AT_CHANCE}. Try another seed, a lower learning rate or a normalisation."
        )
        .into());
    }
    let model = Rc::new(checkpoint.model.clone());
    let notes = Notes {
        name: model.name(),
        remark: remark.unwrap_or_default().into(),
        history: checkpoint.history.clone(),
        ..Notes::default()
    };
    let mut kept = KeptModel { id: name_for(model.to_safetensors()), model, notes };
    let scores = Job::run("Scoring", async |job| score(job, Place::Cpu, &kept.model, test).await).await;
    kept.notes.scores = scores.clone().unwrap_or_default();
    state::update(|state| {
        state.route.model = Some(kept.id.clone());
        state.route.listener =
            state.route.listener.take().or(test.first().map(|member| Library::short_hash(&member.hash)));
    });
    keeping::keep_model(kept);
    scores.map(drop)
}
