//! Brings work back, from the browser's storage or from a project zip.

use super::intake::{about, open_document, open_model};
use super::{files, keeping};
use crate::platform::{dropping::Named, storage};
use crate::state::{self, KeptModel, View};
use crate::workers::Stop;
use pinnascope::corpus::Entry;
use pinnascope::project::{FileRecord, MANIFEST, Notes, RoleRecord, Settings};
use pinnascope::study::{RunResult, Study};
use pinnascope::wording::counted;
use std::{collections::BTreeMap, rc::Rc};
use web_sys::Blob;

type Items = BTreeMap<String, Blob>;

pub async fn from_storage() -> Result<(), Stop> {
    let items: Items = storage::all().await.map_err(|_| keeping::UNAVAILABLE)?.into_iter().collect();
    state::update(|state| {
        state.stored = Rc::new(items.iter().map(|(name, blob)| (name.clone(), blob.size() as u64)).collect())
    });
    restore(&items).await
}

pub async fn open_project(items: Vec<Named>) -> Result<(), Stop> {
    let items: Items = items.into_iter().collect();
    // A project from a newer version is refused whole, before any of it is taken in.
    open_document::<Settings>(&items[MANIFEST]).await??;
    restore(&items).await?;
    keeping::change(items.into_iter().collect(), Vec::new());
    let state = state::current();
    let loaded = state.library.entries.iter().map(|entry| entry.id).collect();
    claim_awaited(loaded).await?;
    match state::current().library.awaited.len() {
        0 => state::inform("The project is open."),
        count => state::inform(format!(
            "The project is open. It is missing {}: drop what is missing, and its corrections will be applied.",
            counted(count, "SOFA file")
        )),
    }
    state::update(|state| state.route.view = View::Train);
    Ok(())
}

/// An item that cannot be read is reported and left as it is; the others still come back.
pub async fn restore(items: &Items) -> Result<(), Stop> {
    let mut entries = Vec::new();
    for name in items.keys().filter(|name| name.ends_with(".json")) {
        restore_item(items, name, &mut entries).await.map_err(about(name)).unwrap_or_else(Stop::report);
    }
    state::update(|state| {
        let chosen = state.route.study.as_ref().and_then(|name| state.saved_studies.get(name));
        state.study = chosen.or(state.saved_studies.values().next()).unwrap_or(&state.study).clone();
    });
    entries.sort_by(|a: &Entry, b| a.path.cmp(&b.path));
    if !entries.is_empty() {
        files::read("Restoring your files", entries).await?;
    }
    Ok(())
}

async fn restore_item(items: &Items, name: &str, entries: &mut Vec<Entry>) -> Result<(), Stop> {
    let (blob, stem) = (&items[name], name.trim_end_matches(".json"));
    let (folder, id) = stem.split_once('/').unwrap_or(("", stem));
    let beside = |extension: &str| items.get(&format!("{stem}.{extension}"));
    match folder {
        "" if name == MANIFEST => {
            let settings = open_document(blob).await??;
            state::update(|state| state.settings = settings);
        }
        "files" => {
            let record: FileRecord = open_document(blob).await??;
            let is_loaded = state::current().library.members.iter().any(|member| member.hash == record.hash);
            let entry = record
                .simulation
                .map(files::of_simulation)
                .or_else(|| Some(files::of_file((record.path.clone(), beside("sofa")?.clone()))));
            match entry.filter(|_| !is_loaded || record.simulation.is_none()) {
                Some(entry) => entries.push(Entry { corrections: record.corrections, ..entry }),
                None => state::update(|state| {
                    let awaited = Rc::make_mut(&mut state.library.awaited);
                    awaited.retain(|other| (&other.hash, &other.path) != (&record.hash, &record.path));
                    awaited.push(record);
                }),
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
            let checkpoint = Rc::new(open_document(blob).await??);
            state::update(|state| state.interrupted.insert(id.into(), checkpoint));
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
        _ => {}
    }
    Ok(())
}

/// Gives files that a project was waiting for the places and corrections that they had in it.
pub async fn claim_awaited(ids: Vec<u32>) -> Result<(), Stop> {
    let mut claimed = BTreeMap::new();
    state::update(|state| {
        let library = &mut state.library;
        for &id in ids.iter().take(if library.awaited.is_empty() { 0 } else { usize::MAX }) {
            let Some(entry) = library.entry(id).cloned() else { continue };
            let is_its =
                |record: &FileRecord| entry.reading().is_some_and(|reading| reading.hash == record.hash);
            if let Some(at) = library.awaited.iter().position(is_its) {
                let record = Rc::make_mut(&mut library.awaited).remove(at);
                library.change(id, |own| own.path.clone_from(&record.path));
                claimed.insert(id, (entry, record));
            }
        }
    });
    if claimed.is_empty() {
        return Ok(());
    }
    keeping::forget_files(claimed.values().map(|(before, _)| before));
    files::correct(claimed.keys().copied().collect(), |entry, corrections| {
        corrections.clone_from(&claimed[&entry.id].1.corrections)
    })
    .await?;
    keeping::keep_files(
        state::current()
            .library
            .entries
            .iter()
            .filter(|entry| claimed.contains_key(&entry.id))
            .cloned()
            .collect(),
    );
    Ok(())
}
