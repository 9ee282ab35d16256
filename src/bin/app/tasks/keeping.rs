//! Puts work into the state and the browser's storage together. `docs/formats.md` lists the items.

use super::intake::open_document;
use super::shelf::{self, change};
use crate::platform::{dropping::Named, storage};
use crate::state::{self, BUNDLED, KeptModel, State, View};
use crate::wire::blob_of;
use crate::workers::blobs;
use pinnascope::audio::GameTrial;
use pinnascope::corpus::{Entry, Origin, Role};
use pinnascope::document::Document;
use pinnascope::geometry::Sector;
use pinnascope::project::{FileRecord, MANIFEST, Notes, RoleRecord, Settings, name_for};
use pinnascope::protocol::Checkpoint;
use pinnascope::recipe::Model;
use pinnascope::study::{RunResult, Study};
use std::rc::Rc;

pub type Item = (String, Vec<u8>);

fn as_blobs(items: impl IntoIterator<Item = Item>) -> Vec<Named> {
    items.into_iter().map(|(name, bytes)| (name, blob_of(&bytes))).collect()
}

pub fn put(items: impl IntoIterator<Item = Item>) {
    if shelf::ENABLED.get() {
        change(as_blobs(items), Vec::new());
    }
}

fn json(name: String, document: &impl Document) -> Item {
    (name, document.to_json().into_bytes())
}

fn file_stem(record: &FileRecord) -> String {
    format!("files/{}", name_for(format!("{} {}", record.hash, record.path)))
}

fn record_of(entry: &Entry) -> Option<FileRecord> {
    let simulation = if let Origin::Simulated(simulation) = entry.origin { Some(simulation) } else { None };
    Some(FileRecord {
        path: entry.path.clone(),
        hash: entry.reading()?.hash.clone(),
        simulation,
        corrections: entry.corrections.clone(),
    })
}

fn record_item(record: &FileRecord) -> Item {
    json(format!("{}.json", file_stem(record)), record)
}

pub fn keep_record(entry: &Entry) {
    put(record_of(entry).as_ref().map(record_item));
}

/// The stored names of a file's record and of its data.
pub fn file_names(entry: &Entry) -> Option<[String; 2]> {
    record_of(entry).as_ref().map(names_of)
}

fn names_of(record: &FileRecord) -> [String; 2] {
    ["json", "sofa"].map(|kind| format!("{}.{kind}", file_stem(record)))
}

fn file_blobs(entry: &Entry) -> Vec<Named> {
    let Some(record) = record_of(entry) else { return Vec::new() };
    let ([_, name], data) = (names_of(&record), entry.origin.handle().and_then(blobs::get));
    data.map(|blob| (name, blob)).into_iter().chain(as_blobs([record_item(&record)])).collect()
}

pub fn keep_files(entries: &[&Rc<Entry>]) {
    // A few at a time, so that a store that fills up keeps what fits.
    for entries in entries.chunks(16) {
        change(entries.iter().flat_map(|entry| file_blobs(entry)).collect(), Vec::new());
    }
}

/// In one transaction, so that the file is always stored under one of its two paths.
pub fn move_file(before: &Entry, after: &Entry) {
    let outdated = file_names(before).filter(|_| before.path != after.path);
    change(file_blobs(after), outdated.map(Vec::from).unwrap_or_default());
}

pub fn forget_records(records: impl IntoIterator<Item = FileRecord>) {
    change(Vec::new(), records.into_iter().flat_map(|record| names_of(&record)).collect());
}

pub fn forget_files<'a>(entries: impl Iterator<Item = &'a Rc<Entry>>) {
    forget_records(entries.filter_map(|entry| record_of(entry)));
}

fn role_name(person: &str) -> String {
    format!("roles/{}.json", name_for(person))
}

fn role_item((person, &role): (&String, &Role)) -> Item {
    json(role_name(person), &RoleRecord { person: person.clone(), role })
}

pub fn keep_role(person: String, role: Option<Role>) {
    match role {
        Some(role) => put([role_item((&person, &role))]),
        None => change(Vec::new(), vec![role_name(&person)]),
    }
    state::update(|state| match role {
        Some(role) => state.library.roles.insert(person, role),
        None => state.library.roles.remove(&person),
    });
}

/// Settings that cannot be used are shown with their fault, but not stored.
pub fn keep_settings(change: impl FnOnce(&mut Settings)) {
    let mut settings = state::current().settings.clone();
    change(&mut settings);
    put(settings.validate().is_ok().then(|| json(MANIFEST.into(), &settings)));
    state::update(|state| state.settings = settings);
}

fn model_items(kept: &KeptModel) -> [Item; 2] {
    [
        (format!("models/{}.safetensors", kept.id), kept.model.to_safetensors()),
        json(format!("models/{}.json", kept.id), &kept.notes),
    ]
}

/// Adds to what is known of the same model already, in this tab or in another.
pub fn keep_model(kept: KeptModel) {
    let mut kept = state::update(|state| state.keep_model(kept));
    if kept.id != BUNDLED {
        shelf::in_turn(async move {
            if let Ok(Some(blob)) = storage::get(&format!("models/{}.json", kept.id)).await
                && let Ok(Ok(stored)) = open_document::<Notes>(&blob).await
            {
                kept.notes.fill_from(&stored);
            }
            shelf::commit(as_blobs(model_items(&kept)), Vec::new()).await;
        });
    }
}

/// Keeps a model unless it is kept already, and shows it.
pub fn explore_model(model: Rc<Model>, notes: Notes) {
    let id = name_for(model.to_safetensors());
    if state::current().models.iter().all(|kept| kept.id != id) {
        keep_model(KeptModel { id: id.clone(), model, notes });
    }
    state::update(|state| (state.route.model, state.route.view) = (Some(id), View::Explore));
}

pub fn forget_model(id: &str) {
    change(Vec::new(), ["safetensors", "json"].map(|kind| format!("models/{id}.{kind}")).into());
    state::update(|state| {
        state.models.retain(|kept| kept.id != id);
        state.route.model.take_if(|chosen| chosen == id);
    });
}

fn checkpoint_name(name: &str) -> String {
    format!("checkpoints/{name}.json")
}

pub fn keep_checkpoint(name: &str, checkpoint: &Checkpoint) {
    put([json(checkpoint_name(name), checkpoint)]);
}

pub fn forget_checkpoint(name: &str) {
    change(Vec::new(), vec![checkpoint_name(name)]);
    state::update(|state| state.interrupted.remove(name));
}

fn study_item((name, study): (&String, &Rc<Study>)) -> Item {
    json(format!("studies/{name}.json"), &**study)
}

/// Makes it the study on show.
pub fn keep_study(study: Rc<Study>) {
    let name = name_for(study.to_json());
    put([study_item((&name, &study))]);
    state::update(|state| {
        state.saved_studies.insert(name.clone(), study.clone());
        (state.study, state.route.study) = (study, Some(name));
    });
}

pub fn run_items(result: &RunResult, model: Option<&Model>) -> Vec<Item> {
    let weights = model.map(|model| (format!("runs/{}.safetensors", result.key), model.to_safetensors()));
    // The result comes last, since it is what marks the run as finished.
    weights.into_iter().chain([json(format!("runs/{}.json", result.key), result)]).collect()
}

fn unfinished_run_name(key: &str) -> String {
    format!("unfinished-runs/{key}.json")
}

pub fn keep_unfinished_run(key: &str, checkpoint: Rc<Checkpoint>) {
    put(shelf::ENABLED.get().then(|| json(unfinished_run_name(key), &*checkpoint)));
    state::update(|state| state.unfinished_runs.insert(key.into(), checkpoint));
}

pub fn keep_run(result: RunResult, model: Option<Rc<Model>>) {
    if shelf::ENABLED.get() {
        change(as_blobs(run_items(&result, model.as_deref())), vec![unfinished_run_name(&result.key)]);
    }
    state::update(|state| {
        state.unfinished_runs.remove(&result.key);
        Rc::make_mut(&mut state.run_models).extend(model.map(|model| (result.key.clone(), model)));
        Rc::make_mut(&mut state.runs).insert(result.key.clone(), Rc::new(result));
    });
}

fn trial_item(trial: &GameTrial) -> Item {
    json(format!("trials/{}.json", name_for(trial.to_json())), trial)
}

/// Answers the game's open trial, if there is one.
pub fn keep_answer(answer: Sector) {
    let answered = state::update(|state| {
        let trial = state.game.last_mut().filter(|trial| trial.answer.is_none())?;
        trial.answer = Some(answer);
        Some(trial_item(trial))
    });
    put(answered);
}

pub fn forget_trials() {
    let trials = state::update(|state| std::mem::take(&mut state.game));
    change(Vec::new(), trials.iter().map(|trial| trial_item(trial).0).collect());
}

/// Everything but the SOFA files themselves, which a project names by hash.
pub fn project_items(state: &State) -> Vec<Item> {
    let records = state
        .library
        .entries
        .iter()
        .filter_map(|entry| record_of(entry))
        .chain(state.library.awaited.iter().cloned());
    let usable = Some(state.settings.clone()).filter(|settings| settings.validate().is_ok());
    let mut items = vec![json(MANIFEST.into(), &usable.unwrap_or_else(|| State::default().settings))];
    items.extend(records.map(|record| record_item(&record)));
    items.extend(state.library.roles.iter().map(role_item));
    items.extend(state.models.iter().filter(|kept| kept.id != BUNDLED).flat_map(|kept| model_items(kept)));
    items.extend(
        state.interrupted.iter().map(|(name, checkpoint)| json(checkpoint_name(name), &**checkpoint)),
    );
    items.extend(
        state.unfinished_runs.iter().map(|(key, checkpoint)| json(unfinished_run_name(key), &**checkpoint)),
    );
    items.extend(state.game.iter().filter(|trial| trial.answer.is_some()).map(trial_item));
    items.extend(state.saved_studies.iter().map(study_item));
    items.extend(
        state
            .runs
            .values()
            .flat_map(|result| run_items(result, state.run_models.get(&result.key).map(Rc::as_ref))),
    );
    itertools::Itertools::unique_by(items.into_iter(), |item| item.0.clone()).collect()
}
