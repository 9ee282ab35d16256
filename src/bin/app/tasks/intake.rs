//! Whatever the user hands over: SOFA files, zips, models, studies, projects and links.

use super::{files, keeping, projects, shelf, until};
use crate::platform::dropping::Named;
use crate::platform::network::{Link, fetch};
use crate::platform::{bytes_of, text_of};
use crate::state::{self, Example, Library, View};
use crate::workers::{Job, Stop};
use pinnascope::corpus::Entry;
use pinnascope::document::{Document, DocumentError};
use pinnascope::health::Status;
use pinnascope::project::{FileRecord, Notes, Settings};
use pinnascope::recipe::Model;
use pinnascope::simulate::{self, Parts, Simulation};
use pinnascope::sofa::{archive::has_extension, limits};
use pinnascope::study::{RunResult, Study};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use web_sys::Blob;

/// Models and JSON files are read on the page, so they are held to this.
const DOCUMENT_BYTES: u64 = 64 << 20;

pub async fn open_model(blob: &Blob) -> Result<Model, Stop> {
    limits::check(blob.size() as u64, DOCUMENT_BYTES, "bytes")?;
    Ok(Model::from_safetensors(&bytes_of(blob).await?)?)
}

pub async fn open_document<D: Document>(blob: &Blob) -> Result<Result<D, DocumentError>, Stop> {
    limits::check(blob.size() as u64, DOCUMENT_BYTES, "bytes")?;
    Ok(D::from_json(&text_of(blob).await?))
}

/// Puts the file's name before a failure.
pub fn about(path: &str) -> impl Fn(Stop) -> Stop {
    move |stop| if let Stop::Failed(reason) = stop { format!("{path}: {reason}").into() } else { stop }
}

pub async fn take(mut named: Vec<Named>) -> Result<(), Stop> {
    if named.is_empty() {
        return Err("There is no .sofa or .zip file in what you added.".into());
    }
    until(|state| !state.restoring).await;
    named.sort_by(|a, b| a.0.cmp(&b.0));
    let is_document = |(path, _): &Named| has_extension(path, ".safetensors") || has_extension(path, ".json");
    let (documents, data): (Vec<_>, Vec<_>) = named.into_iter().partition(is_document);
    for (path, blob) in documents {
        let opened = if has_extension(&path, ".json") {
            take_json(&blob).await
        } else {
            take_model(&path, &blob).await
        };
        opened.map_err(about(&path)).unwrap_or_else(Stop::report);
    }
    if !data.is_empty() {
        let ids = add(data.into_iter().map(files::of_file).collect()).await?;
        show(&ids);
    }
    Ok(())
}

async fn take_model(path: &str, blob: &Blob) -> Result<(), Stop> {
    let model = Rc::new(open_model(blob).await?);
    let name = path.rsplit('/').next().unwrap_or(path).trim_end_matches(".safetensors");
    // Results are taken first, so a shard's weights find their run here.
    if state::current().runs.get(name).is_some_and(|run| run.failure.is_none()) {
        let run = RunResult::clone(&state::current().runs[name]);
        keeping::keep_run(run, Some(model));
        return Ok(());
    }
    keeping::explore_model(model, Notes { name: name.into(), ..Notes::default() });
    Ok(())
}

/// A study, the result of one of its runs from another machine, or a recipe.
async fn take_json(blob: &Blob) -> Result<(), Stop> {
    let view = match open_document::<Study>(blob).await? {
        Err(DocumentError::Foreign(_)) => match open_document::<RunResult>(blob).await? {
            Err(DocumentError::Foreign(_)) => {
                let opened = open_document::<Settings>(blob).await?;
                let foreign = |error| {
                    if let DocumentError::Foreign(_) = error {
                        DocumentError::Foreign("study, run or recipe")
                    } else {
                        error
                    }
                };
                let settings = opened.map_err(foreign)?;
                keeping::keep_settings(|own| *own = settings);
                View::Train
            }
            run => run.map(|run| keeping::keep_run(run, None)).map(|()| View::Study)?,
        },
        study => study.map(|study| keeping::keep_study(Rc::new(study))).map(|()| View::Study)?,
    };
    state::update(|state| state.route.view = view);
    Ok(())
}

/// Reads entries into the library and into storage. Returns their ids; a file that was there
/// already keeps its old entry, with its corrections.
async fn add(entries: Vec<Entry>) -> Result<Vec<u32>, Stop> {
    let read = files::read("Reading files", entries).await?;
    let state = state::current();
    let identity = |entry: &Entry| {
        (entry.path.clone(), entry.reading().map(|reading| reading.hash.clone()), entry.bytes)
    };
    let new: BTreeSet<u32> = read.ids.iter().copied().collect();
    let (added, earlier): (Vec<&Rc<Entry>>, Vec<_>) =
        state.library.entries.iter().partition(|entry| new.contains(&entry.id));
    let earlier: BTreeMap<_, u32> = earlier.into_iter().map(|entry| (identity(entry), entry.id)).collect();
    let (again, fresh): (Vec<&Rc<Entry>>, Vec<_>) =
        added.iter().partition(|entry| earlier.contains_key(&identity(entry)));
    files::discard(&again.iter().map(|entry| entry.id).collect::<Vec<_>>());
    let ids: Vec<u32> =
        added.iter().map(|entry| earlier.get(&identity(entry)).copied().unwrap_or(entry.id)).collect();

    let fresh: Vec<u32> = fresh.iter().map(|entry| entry.id).collect();
    store(&fresh, &ids).await?;
    for project in read.projects {
        projects::open(project).await?;
    }
    Ok(ids)
}

/// Stores those of `ids` that storage lacks. The `fresh` ones first take up any record that a project
/// or another tab has of them.
async fn store(fresh: &[u32], ids: &[u32]) -> Result<(), Stop> {
    let (stored, state) = (shelf::items().await.unwrap_or_default(), state::current());
    for entry in fresh.iter().filter_map(|&id| state.library.entry(id)) {
        if let Some(blob) = keeping::file_names(entry).and_then(|[record, _]| stored.get(&record))
            && let Ok(Ok(record)) = open_document::<FileRecord>(blob).await
        {
            state::update(|state| state.library.await_file(record));
        }
    }
    let claims = projects::claims(&state::current(), fresh);
    let claimed = projects::claim_awaited(fresh).await;
    // After a Cancel, a file without its corrections must not stand in for its record.
    let uncorrected = projects::claims(&state::current(), &claims.keys().copied().collect::<Vec<_>>());
    if claimed.is_err() {
        files::discard(&uncorrected.into_keys().collect::<Vec<_>>());
    }

    let state = state::current();
    let is_stored =
        |entry: &Entry| keeping::file_names(entry).is_some_and(|[_, data]| stored.contains_key(&data));
    let entries = ids.iter().filter(|id| !claims.contains_key(id)).filter_map(|&id| state.library.entry(id));
    keeping::keep_files(&entries.filter(|entry| !is_stored(entry)).collect::<Vec<_>>());
    claimed
}

/// One file is shown at once. Several, or a refusal, lead to the list.
fn show(ids: &[u32]) {
    let state = state::current();
    let entries: Vec<&Rc<Entry>> =
        state.library.entries.iter().filter(|entry| ids.contains(&entry.id)).collect();
    let refused: Vec<_> = entries.iter().filter(|entry| entry.status() == Some(Status::Refused)).collect();
    match refused[..] {
        [] => {}
        [only] => state::warn(only.message()),
        _ => state::warn(format!(
            "{} of {} files could not be loaded. The Data view says why.",
            refused.len(),
            entries.len()
        )),
    }
    let first =
        entries.iter().find_map(|entry| entry.reading()).map(|reading| Library::short_hash(&reading.hash));
    state::update(|state| {
        let route = &mut state.route;
        if entries.len() == 1 && first.is_some() {
            (route.listener, route.file) = (first, Library::key(entries[0]));
        } else if !entries.is_empty() && route.view == View::Explore {
            route.view = View::Data;
        }
    });
}

/// Replaces any simulated listeners with a new class.
pub async fn simulate(seed: u64, parts: Parts) -> Result<(), Stop> {
    until(|state| !state.restoring).await;
    let state = state::current();
    let old = state.library.entries.iter().filter(|entry| entry.origin.handle().is_none());
    files::remove(&old.map(|entry| entry.id).collect::<Vec<_>>());
    add(Simulation::class(seed, parts).map(files::of_simulation).collect())
        .await
        .map(drop)
        .map_err(about(simulate::DATABASE))
}

/// Opens links on this origin, and asks before any other.
pub async fn follow(addresses: Vec<String>) -> Result<(), Stop> {
    let parse = |address: &String| {
        Link::parse(address).ok_or_else(|| format!("The link names “{address}”, which is not a web address."))
    };
    let links: Vec<Link> = addresses.iter().map(parse).collect::<Result<_, _>>()?;
    let (foreign, own) = links.into_iter().partition(|link| link.is_foreign);
    state::update(|state| state.asking = foreign);
    download(own).await
}

pub async fn open_example(example: Example) -> Result<(), Stop> {
    let link = |path: &String| {
        let encoded: Vec<String> =
            path.split('/').map(|part| js_sys::encode_uri_component(part).into()).collect();
        Some(Link { path: path.clone(), ..Link::parse(&format!("examples/{}", encoded.join("/")))? })
    };
    download(example.files.iter().filter_map(link).collect()).await
}

pub async fn download(links: Vec<Link>) -> Result<(), Stop> {
    let mut named = Vec::new();
    Job::run("Downloading", async |job| {
        for (done, link) in links.iter().enumerate() {
            job.count(done, links.len());
            match fetch(&link.address).await {
                Ok(blob) => named.push((link.path.clone(), blob)),
                Err(reason) => state::warn(format!("{} could not be fetched: {reason}.", link.address)),
            }
        }
        Ok(())
    })
    .await?;
    if named.is_empty() { Ok(()) } else { take(named).await }
}
