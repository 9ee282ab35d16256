//! Reading SOFA files into the library, and correcting and removing them.

use super::keeping;
use crate::platform::{dropping::Named, now_s};
use crate::state;
use crate::workers::{Job, Place, Stop, blobs, pool};
use futures::stream::{self, FuturesUnordered, StreamExt, TryStreamExt};
use pinnascope::corpus::{Corrections, Entry, Handle, Origin, Reading};
use pinnascope::protocol::{Event, Open, Opened};
use pinnascope::simulate::Simulation;
use pinnascope::sofa::{Refusal, limits};
use std::{cell::Cell, collections::VecDeque, rc::Rc};

/// Spectra are kept up to this size. Those of further files are worked out again when needed.
const CACHE_BYTES: u64 = 1 << 30;

thread_local! {
    /// Zero is the bundled ear's.
    static NEXT_ID: Cell<u32> = const { Cell::new(1) };
    static CACHED_BYTES: Cell<u64> = const { Cell::new(0) };
}

pub fn entry(path: String, origin: Origin) -> Entry {
    let (id, bytes) = (NEXT_ID.replace(NEXT_ID.get() + 1), origin.handle().map_or(0, blobs::size));
    Entry { id, path, bytes, origin, corrections: Corrections::default(), outcome: None }
}

pub fn of_file((path, blob): Named) -> Entry {
    entry(path, Origin::Sofa(blobs::add(blob)))
}

pub fn of_simulation(simulation: Simulation) -> Entry {
    entry(simulation.path(), Origin::Simulated(simulation))
}

/// What reading gave: the ids of the entries, with a zip's members in its place, and any projects.
#[derive(Default)]
pub struct Read {
    pub ids: Vec<u32>,
    pub projects: Vec<Vec<Named>>,
}

/// Adds entries to the library and reads them on all cores. Cancel keeps those already read.
pub async fn read(title: &str, entries: Vec<Entry>) -> Result<Read, Stop> {
    let mut read = Read { ids: entries.iter().map(|entry| entry.id).collect(), projects: Vec::new() };
    if let Err(refusal) = check_room(&entries) {
        entries.iter().for_each(release);
        return Err(refusal.into());
    }
    let mut waiting: VecDeque<Rc<Entry>> = entries.into_iter().map(Rc::new).collect();
    state::update(|state| state.library.entries.extend(waiting.iter().cloned()));
    let outcome = Job::run(title, async |job| {
        let (mut running, mut done, mut grouped_s) = (FuturesUnordered::new(), 0, now_s());
        loop {
            // One more than there are workers, so that none stands idle while the page takes a result.
            running.extend(
                waiting
                    .drain(..waiting.len().min(pool::size() + 1 - running.len()))
                    .map(|entry| open(job, entry)),
            );
            let Some((entry, opened)) = running.next().await else { return Ok(()) };
            let members = take_in(&entry, opened, &mut read);
            done += usize::from(members.is_empty());
            waiting.extend(members.into_iter().filter(|member| member.outcome.is_none()));
            job.count(done, done + running.len() + waiting.len());
            if now_s() - grouped_s > 0.5 + done as f64 / 500.0 {
                state::update(|state| state.library.regroup());
                grouped_s = now_s();
            }
        }
    })
    .await;
    let state = state::current();
    let unread = |id: &u32| state.library.entry(*id).is_none_or(|entry| entry.outcome.is_none());
    let (unread, kept): (Vec<u32>, Vec<u32>) =
        if outcome.is_ok() { (Vec::new(), read.ids) } else { read.ids.into_iter().partition(unread) };
    discard(&unread);
    Ok(Read { ids: kept, ..read })
}

fn check_room(new: &[Entry]) -> Result<(), Refusal> {
    let state = state::current();
    let all = || state.library.entries.iter().map(Rc::as_ref).chain(new);
    limits::check(all().count() as u64, limits::FILES as u64, "files")?;
    limits::check(all().map(|entry| entry.bytes).sum(), limits::TOTAL_BYTES, "bytes in all")
}

async fn open(job: Job, entry: Rc<Entry>) -> (Rc<Entry>, Result<Opened, Refusal>) {
    let request = Open {
        origin: entry.origin,
        repairs: entry.corrections.repairs,
        cache_bytes: CACHE_BYTES.saturating_sub(CACHED_BYTES.get()),
        alone: pool::size() == 1,
    };
    let unpacking = |event| {
        if let Event::Progress(progress) = event {
            job.show(progress);
        }
    };
    // A file takes several times its size to read.
    let opened = job.ask_with(Place::Cpu, 4 * entry.bytes.min(limits::FILE_BYTES), request, unpacking).await;
    (
        entry,
        opened.unwrap_or_else(|stop| {
            Err(Refusal::Crashed {
                reason: if let Stop::Failed(reason) = stop { reason } else { String::new() },
            })
        }),
    )
}

fn reading_of(path: &str, opened: Opened) -> Result<Reading, Refusal> {
    let Opened::Recording { hash, report, cache } = opened else { return Err(Refusal::NotHdf5) };
    CACHED_BYTES.set(CACHED_BYTES.get() + cache.map_or(0, blobs::size));
    Ok(Reading::new(path, hash, *report, cache))
}

/// Records one result. Returns a zip's members.
fn take_in(entry: &Entry, opened: Result<Opened, Refusal>, read: &mut Read) -> Vec<Rc<Entry>> {
    let members = match opened {
        Ok(Opened::Archive(members)) => {
            let folder = entry.path.rsplit_once('.').map_or(&*entry.path, |(stem, _)| stem);
            let member = |(path, unpacked): (String, Result<Handle, Refusal>)| Entry {
                outcome: unpacked.clone().err().map(Err),
                ..self::entry(
                    format!("{folder}/{path}"),
                    unpacked.map_or(Origin::Sofa(Handle(0)), Origin::Sofa),
                )
            };
            let members: Vec<Entry> = members.into_iter().map(member).collect();
            if let Err(refusal) = check_room(&members) {
                members.iter().for_each(release);
                return take_in(entry, Err(refusal), read);
            }
            members.into_iter().map(Rc::new).collect()
        }
        Ok(Opened::Project(items)) => {
            let item = |(path, unpacked): (String, Result<Handle, Refusal>)| {
                Ok((path, blobs::take(unpacked?).ok_or(Refusal::Unreadable)?))
            };
            match items.into_iter().map(item).collect() {
                Ok(items) => read.projects.push(items),
                Err(refusal) => return take_in(entry, Err(refusal), read),
            }
            Vec::new()
        }
        other => {
            let outcome = other.and_then(|opened| reading_of(&entry.path, opened));
            state::update(|state| state.library.change(entry.id, |entry| entry.outcome = Some(outcome)));
            return Vec::new();
        }
    };
    if let Some(at) = read.ids.iter().position(|&id| id == entry.id) {
        read.ids.splice(at..=at, members.iter().map(|member| member.id));
    }
    state::update(|state| {
        let entries = &mut state.library.entries;
        let place = entries.iter().position(|other| other.id == entry.id).map_or(0..0, |at| at..at + 1);
        entries.splice(place, members.iter().cloned());
    });
    release(entry);
    members
}

fn release_cache(entry: &Entry) {
    if let Some(cache) = entry.reading().and_then(|reading| blobs::take(reading.cache?)) {
        CACHED_BYTES.set(CACHED_BYTES.get().saturating_sub(cache.size() as u64));
    }
}

pub fn release(entry: &Entry) {
    release_cache(entry);
    entry.origin.handle().map(blobs::take);
}

/// Takes entries out of this tab, but not out of storage.
pub fn discard(ids: &[u32]) {
    state::update(|state| {
        state
            .library
            .entries
            .extract_if(.., |entry| ids.contains(&entry.id))
            .for_each(|entry| release(&entry));
        state.library.regroup();
    });
}

pub fn remove(ids: &[u32]) {
    keeping::forget_files(state::current().library.entries.iter().filter(|entry| ids.contains(&entry.id)));
    discard(ids);
    state::update(|state| {
        let library = &state.library;
        state.route.listener.take_if(|hash| library.by_short_hash(hash).is_none());
        state.route.file.take_if(|key| library.by_key(key).is_none());
    });
}

/// Reads an entry that is not in the library.
pub async fn read_apart(job: Job, entry: Entry) -> Entry {
    let (entry, opened) = open(job, Rc::new(entry)).await;
    Entry { outcome: Some(opened.and_then(|opened| reading_of(&entry.path, opened))), ..Entry::clone(&entry) }
}

/// Applies corrections, reading a file again where its repairs change.
pub async fn correct(ids: Vec<u32>, change: impl Fn(&Entry, &mut Corrections)) -> Result<(), Stop> {
    let corrected = |id: u32| {
        let old = state::current().library.entry(id).cloned()?;
        let mut new = Entry::clone(&old);
        change(&old, &mut new.corrections);
        Some((old, new))
    };
    let one = async |id: u32| {
        let mut reread: Option<Entry> = None;
        // The file may be changed or removed while it is read, so it is looked up again afterwards.
        while let Some((old, mut new)) = corrected(id) {
            if let Some(read) = reread.take_if(|read| read.corrections.repairs == new.corrections.repairs) {
                release_cache(&old);
                new.outcome = read.outcome;
            } else if new.corrections.repairs != old.corrections.repairs {
                let read = Job::run("Reading again", async |job| Ok(read_apart(job, new).await)).await?;
                if read.reading().is_none() {
                    return Err(Stop::from(format!("The change was not made. {}", read.message())));
                }
                reread.replace(read).iter().for_each(release_cache);
                continue;
            }
            keeping::keep_record(&new);
            state::update(|state| state.library.change(id, |entry| *entry = new));
            break;
        }
        reread.iter().for_each(release_cache);
        Ok(())
    };
    let outcome = stream::iter(ids).map(Ok).try_for_each(one).await;
    state::update(|state| state.library.regroup());
    outcome
}
