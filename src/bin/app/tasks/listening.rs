//! Playing a direction, a sweep, or a trial of the listening game.

use crate::platform::{dropping::Named, speaker};
use crate::state::{self, UserSound};
use crate::workers::{Stop, glance};
use pinnascope::audio::{self, GameTrial, Source};
use pinnascope::corpus::Member;
use pinnascope::geometry::Direction;
use pinnascope::maps::{Edit, Explanation, Gains};
use pinnascope::protocol::{Describe, Excerpts, Explain, Lens, Selection};
use pinnascope::recipe::Target;
use pinnascope::spectra::{BurstBand, Sound};
use pinnascope::{random, sofa::limits};
use std::rc::Rc;

pub async fn play(
    member: Member,
    direction: Direction,
    gains: Option<Gains>,
    gain_db: f32,
) -> Result<(), Stop> {
    let excerpts = glance(Excerpts { member, directions: vec![direction] }, || true).await?;
    let state = state::current();
    Ok(speaker::play(
        &audio::from_direction(&state.source, &excerpts[0], gains.as_ref(), gain_db),
        state.volume_db,
    )?)
}

pub async fn sweep(member: Member, lateral_deg: f64) -> Result<(), Stop> {
    let excerpts =
        glance(Excerpts { member, directions: audio::sweep_directions(lateral_deg) }, || true).await?;
    let state = state::current();
    Ok(speaker::play(&audio::sweep(&state.source, &excerpts), state.volume_db)?)
}

/// Takes the first ten seconds of a sound file, to hear and to test burst models with.
pub async fn choose_sound((name, file): Named) -> Result<(), Stop> {
    limits::check(file.size() as u64, 30 << 20, "bytes")
        .map_err(|_| format!("{name} is over 30 MB. Choose a shorter excerpt."))?;
    let decode = async |rate_hz: f32| {
        speaker::decode(&file, rate_hz, 10.0)
            .await
            .map_err(|_| format!("{name} is not a sound that this browser can decode. Try WAV or MP3."))
    };
    let (to_play, for_bursts) = (decode(audio::RATE_HZ).await?, decode(BurstBand::RATE_HZ as f32).await?);
    if to_play.iter().all(|sample| sample.abs() < 1e-5) {
        return Err(format!("The first ten seconds of {name} are silent. Choose another sound.").into());
    }
    let sound = UserSound {
        name,
        to_play: Source::Recording(Rc::new(to_play)),
        for_bursts: Rc::new(Sound::Recording(for_bursts)),
    };
    state::update(|state| (state.source, state.user_sound) = (sound.to_play.clone(), Some(sound)));
    Ok(())
}

/// The listener and the model on show, at one direction. The method is always the model's default, so
/// that a class plays one and the same game.
async fn look_at(direction: Direction, gains: Option<Gains>) -> Result<(Member, Explanation), Stop> {
    let state = state::current();
    let (member, kept) =
        state.listener().zip(state.model()).ok_or("Choose a listener and a model in Explore first.")?;
    let (model, methods) = (kept.model.clone(), vec![kept.model.recipe.default_method()]);
    // A named sector always has a map, even where a burst model gets it wrong.
    let target = Target::Sector(pinnascope::geometry::Sector::of(direction));
    let lens = Lens::Model { model, methods, target, hearing: Default::default(), by_filter: false };
    Ok((
        member.clone(),
        glance(
            Explain {
                member: member.clone(),
                selection: Selection::Directions(vec![(direction, gains)]),
                lens,
            },
            || true,
        )
        .await?,
    ))
}

fn gains_for(removed: &[usize], explanation: &Explanation) -> Gains {
    Gains::of(
        &[Edit::remove_bands(removed, &explanation.front_end.frequencies_hz())],
        &explanation.spots[0],
        explanation,
    )
}

/// Plays the open trial again, or draws a new one if there is none.
pub async fn play_trial() -> Result<(), Stop> {
    if state::current().game.last().is_none_or(|trial| trial.answer.is_some()) {
        let mut random = random::stream(js_sys::Math::random().to_bits(), "game");
        let member = state::current().listener().cloned().ok_or("Choose a listener in Explore first.")?;
        let directions = glance(Describe { member }, || true).await?.directions;
        let (direction, condition, gain_db) =
            GameTrial::draw(&directions, &mut random).ok_or("This listener has no directions.")?;
        let (member, whole) = look_at(direction, None).await?;
        let removed = condition.bands(&whole.spots[0].saliency[0], whole.front_end.bins(), &mut random);
        let network = look_at(direction, Some(gains_for(&removed, &whole))).await?.1.spots[0].predicted();
        state::update(|state| {
            state.game.pop_if(|open| open.answer.is_none());
            let trial = GameTrial {
                played_ms: js_sys::Date::now() as u64,
                model: state.model().map(|kept| kept.notes.name.clone()).unwrap_or_default(),
                method: whole.methods[0],
                listener: member.person,
                direction,
                condition,
                removed,
                gain_db,
                network,
                answer: None,
            };
            state.game.push(trial);
        });
    }
    let Some(trial) = state::current().game.last().cloned() else { return Ok(()) };
    let (member, whole) = look_at(trial.direction, None).await?;
    play(member, trial.direction, Some(gains_for(&trial.removed, &whole)), trial.gain_db).await
}
