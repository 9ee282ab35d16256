//! Opening a project beside the work that is there, and matching its records with their files.

use super::intake::open_document;
use super::shelf::Items;
use super::{files, keeping, restoring};
use crate::platform::{confirm, dropping::Named};
use crate::state::{self, State, View};
use crate::workers::Stop;
use pinnascope::corpus::{Corrections, Entry, Reading};
use pinnascope::project::{FileRecord, MANIFEST, Settings};
use pinnascope::wording::counted;
use std::{collections::BTreeMap, rc::Rc};

const OPEN: &str = "The project is open.";
const WHOSE: &str = "This project's settings, roles or corrections differ from yours. Replace yours with the project's? If not, its models and results are still added.";

/// Models, checks and runs are only ever added. The user's own choices give way only if they agree.
pub async fn open(items: Vec<Named>) -> Result<(), Stop> {
    let (items, own): (Items, _) = (items.into_iter().collect(), state::current());
    // A project from a newer version is refused whole, before any of it is taken in.
    open_document::<Settings>(&items[MANIFEST]).await??;
    restoring::restore(&items).await?;

    let (opened, mut ids): (_, Vec<u32>) =
        (state::current(), own.library.entries.iter().map(|entry| entry.id).collect());
    let has_settings = own.settings != State::default().settings;
    let mut corrected = claims(&opened, &ids);
    corrected.retain(|_, (entry, record)| {
        ![&Corrections::default(), &record.corrections].contains(&&entry.corrections)
    });
    let clashes = has_settings && own.settings != opened.settings
        || own.library.roles.iter().any(|(person, role)| opened.library.roles.get(person) != Some(role))
        || !corrected.is_empty();
    if clashes && !confirm(WHOSE) {
        ids.retain(|id| !corrected.contains_key(id));
        state::update(|state| {
            state.library.roles.extend(own.library.roles.clone());
            state.settings = if has_settings { &own } else { &opened }.settings.clone();
            stop_awaiting(state, corrected.values().map(|(_, record)| record));
        });
    }
    let claimed = claim_awaited(&ids).await;
    state::update(|state| {
        let cancelled = claims(state, &ids);
        stop_awaiting(state, cancelled.values().map(|(_, record)| record));
        state.route.view = View::Train;
    });
    // Stored from the state, so that no damaged or older item takes a good one's place.
    let state = state::current();
    keeping::put(keeping::project_items(&state).into_iter().filter(|(name, _)| items.contains_key(name)));
    state::inform(match state.library.awaited.len() {
        0 => OPEN.into(),
        count => format!(
            "{OPEN} It is missing {}: drop what is missing, and its corrections will be applied.",
            counted(count, "SOFA file")
        ),
    });
    claimed
}

fn stop_awaiting<'a>(state: &mut State, records: impl Iterator<Item = &'a FileRecord>) {
    for record in records {
        Rc::make_mut(&mut state.library.awaited).retain(|other| other != record);
    }
}

/// Those of `ids` whose data an awaited record names, each with its record.
pub fn claims(state: &State, ids: &[u32]) -> BTreeMap<u32, (Rc<Entry>, FileRecord)> {
    let mut unclaimed: Vec<&FileRecord> = state.library.awaited.iter().collect();
    let mut claim = |id: u32| {
        unclaimed.first()?;
        let entry = state.library.entry(id)?;
        let its_own = (0..unclaimed.len())
            .filter(|&at| entry.reading().is_some_and(|own| own.hash == unclaimed[at].hash));
        let at = its_own.min_by_key(|&at| unclaimed[at].path != entry.path)?;
        Some((id, (entry.clone(), unclaimed.remove(at).clone())))
    };
    ids.iter().filter_map(|&id| claim(id)).collect()
}

/// Gives files the places and corrections of the records that were waiting for them. After a Cancel,
/// the rest are still waiting.
pub async fn claim_awaited(ids: &[u32]) -> Result<(), Stop> {
    let claims = claims(&state::current(), ids);
    if claims.is_empty() {
        return Ok(());
    }
    let adopt = |entry: &Entry, own: &mut Corrections| own.clone_from(&claims[&entry.id].1.corrections);
    let outcome = files::correct(claims.keys().copied().collect(), adopt).await;
    for (&id, (before, record)) in &claims {
        let is_corrected = |entry: &Rc<Entry>| entry.corrections == record.corrections;
        let Some(entry) = state::current().library.entry(id).cloned().filter(is_corrected) else { continue };
        // The path tells who a file is, so that is worked out again.
        let outcome = entry
            .reading()
            .cloned()
            .map(|own| Ok(Reading::new(&record.path, own.hash, own.report, own.cache)));
        let after = Entry { path: record.path.clone(), outcome, ..Entry::clone(&entry) };
        keeping::move_file(before, &after);
        state::update(|state| {
            state.library.change(id, |entry| *entry = after);
            stop_awaiting(state, [record].into_iter());
        });
    }
    state::update(|state| {
        state.library.regroup();
        state.notices.retain(|notice| !notice.text.starts_with(OPEN));
    });
    outcome
}
