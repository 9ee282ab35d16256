//! Brings stored items back into the state.

use super::files;
use super::intake::{about, open_document, open_model};
use super::shelf::{self, Items};
use crate::state::{self, KeptModel};
use crate::workers::Stop;
use pinnascope::audio::GameTrial;
use pinnascope::corpus::Entry;
use pinnascope::project::{FileRecord, MANIFEST, Notes, RoleRecord};
use pinnascope::protocol::Checkpoint;
use pinnascope::study::{RunResult, Study};
use std::{collections::BTreeMap, rc::Rc};

pub async fn from_storage() -> Result<(), Stop> {
    restore(&shelf::items().await?).await
}

/// An item that cannot be read is reported and left as it is; the others still come back.
pub async fn restore(items: &Items) -> Result<(), Stop> {
    let mut found = Vec::new();
    for name in items.keys().filter(|name| name.ends_with(".json")) {
        restore_item(items, name, &mut found).await.map_err(about(name)).unwrap_or_else(Stop::report);
    }
    state::update(|state| {
        let chosen = state.route.study.as_ref().and_then(|name| state.saved_studies.get(name));
        state.study = chosen.or(state.saved_studies.values().next()).unwrap_or(&state.study).clone();
    });
    if found.is_empty() {
        return Ok(());
    }
    found.sort_by(|a: &(Entry, FileRecord), b| a.0.path.cmp(&b.0.path));
    let entries = found.iter().map(|(entry, _)| entry.clone()).collect();
    let outcome = files::read("Restoring your files", entries).await;
    // A file that Cancel or a crash left unread is still part of the work, with its corrections.
    state::update(|state| {
        for (entry, record) in found {
            if state.library.entry(entry.id).is_none_or(|entry| entry.reading().is_none()) {
                state.library.await_file(record);
            }
        }
    });
    outcome.map(drop)
}

async fn restore_item(items: &Items, name: &str, found: &mut Vec<(Entry, FileRecord)>) -> Result<(), Stop> {
    let (blob, stem) = (&items[name], name.trim_end_matches(".json"));
    let (folder, id) = stem.split_once('/').unwrap_or(("", stem));
    let beside = |extension: &str| items.get(&format!("{stem}.{extension}"));
    let keep_later = |all: &mut BTreeMap<String, Rc<Checkpoint>>, checkpoint: Checkpoint| {
        if all.get(id).is_none_or(|own| own.step < checkpoint.step) {
            all.insert(id.into(), Rc::new(checkpoint));
        }
    };
    match folder {
        "" if name == MANIFEST => {
            let settings = open_document(blob).await??;
            state::update(|state| state.settings = settings);
        }
        "files" => {
            let record: FileRecord = open_document(blob).await??;
            let is_loaded =
                || state::current().library.members.iter().any(|member| member.hash == record.hash);
            let entry = match record.simulation {
                Some(simulation) => (!is_loaded()).then(|| files::of_simulation(simulation)),
                None => beside("sofa").map(|data| files::of_file((record.path.clone(), data.clone()))),
            };
            match entry {
                Some(entry) => {
                    found.push((Entry { corrections: record.corrections.clone(), ..entry }, record))
                }
                None => state::update(|state| state.library.await_file(record)),
            }
        }
        "roles" => {
            let RoleRecord { person, role } = open_document(blob).await??;
            state::update(|state| state.library.roles.insert(person, role));
        }
        "models" => {
            let model = Rc::new(open_model(beside("safetensors").ok_or("its weights are missing")?).await?);
            let notes: Notes = open_document(blob).await??;
            state::update(|state| state.keep_model(KeptModel { id: id.into(), model, notes }));
        }
        "checkpoints" => {
            let checkpoint = open_document(blob).await??;
            state::update(|state| keep_later(&mut state.interrupted, checkpoint));
        }
        "unfinished-runs" => {
            let checkpoint = open_document(blob).await??;
            state::update(|state| keep_later(&mut state.unfinished_runs, checkpoint));
        }
        "studies" => {
            let study: Rc<Study> = Rc::new(open_document(blob).await??);
            state::update(|state| state.saved_studies.insert(id.into(), study));
        }
        "runs" => {
            let result: RunResult = open_document(blob).await??;
            if let Some(weights) = beside("safetensors") {
                let model = Rc::new(open_model(weights).await?);
                state::update(|state| Rc::make_mut(&mut state.run_models).insert(result.key.clone(), model));
            }
            state::update(|state| Rc::make_mut(&mut state.runs).insert(result.key.clone(), Rc::new(result)));
        }
        "trials" => {
            let trial: GameTrial = open_document(blob).await??;
            state::update(|state| {
                if !state.game.contains(&trial) {
                    let is_earlier =
                        |other: &GameTrial| other.answer.is_some() && other.played_ms < trial.played_ms;
                    state.game.insert(state.game.partition_point(is_earlier), trial);
                }
            });
        }
        _ => {}
    }
    Ok(())
}
