//! The first reading of a file or a zip.

use super::{Engine, Host, host::Reader};
use crate::corpus::{Handle, Origin};
use crate::health::{self, Examined};
use crate::protocol::{Event, Open, Opened, encode};
use crate::sofa::archive::{self, Archive};
use crate::sofa::{self, Extracted, Recording, Refusal, limits};
use std::io::BufReader;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

impl<H: Host> Engine<H> {
    pub(super) async fn open(&self, request: &Open) -> Result<Opened, Refusal> {
        if let Origin::Sofa(handle) = request.origin
            && archive::is_zip(&self.host.read(handle, 0..4)?)
        {
            return self.unpack(handle).await;
        }
        let Examined { listener, report, .. } =
            health::examine(self.recording(request.origin).await?, &request.repairs)?;
        let hash = format!("{:032x}", self.hash(request.origin)?);
        let mut recent = self.recent.borrow_mut();
        let mut cache = None;
        if request.alone && recent.has_room_for(&listener) {
            recent.hold((hash.clone(), request.repairs), listener);
        } else if listener.bytes() as u64 <= request.cache_bytes {
            cache = Some(self.host.keep(&encode(&listener)));
        } else {
            self.host.emit(Event::Notice(
                "These files outgrow the memory budget, so some will be read again whenever they are used."
                    .into(),
            ));
        }
        Ok(Opened::Recording { hash, report: Box::new(report), cache })
    }

    pub(super) async fn recording(&self, origin: Origin) -> Result<Recording, Refusal> {
        match origin {
            Origin::Simulated(simulation) => Ok(simulation.recording()),
            Origin::Extracted(handle) => {
                sofa::read(&Extracted::from_zip(&self.host.read(handle, 0..u64::MAX)?)?)
            }
            Origin::Sofa(handle) => {
                limits::check(self.host.size(handle), limits::FILE_BYTES, "bytes")?;
                let start = self.host.read(handle, 0..sofa::SIGNATURE_BYTES as u64)?;
                sofa::check_signature(&start)?;
                sofa::read(
                    &*self
                        .host
                        .open_hdf5(handle)
                        .await?
                        .map_err(|error| sofa::explain_failure(&start, &error))?,
                )
            }
        }
    }

    fn hash(&self, origin: Origin) -> Result<u128, Refusal> {
        const PIECE: u64 = 8 << 20;
        let Some(handle) = origin.handle() else { return Ok(xxh3_128(&encode(&origin))) };
        let mut hasher = Xxh3::new();
        for start in (0..self.host.size(handle)).step_by(PIECE as usize) {
            hasher.update(&self.host.read(handle, start..start + PIECE)?);
        }
        Ok(hasher.digest128())
    }

    async fn unpack(&self, handle: Handle) -> Result<Opened, Refusal> {
        let reader = Reader { host: &self.host, handle, position: 0 };
        let mut archive = Archive::open(BufReader::with_capacity(1 << 17, reader))?;
        let is_project = archive.contains(crate::project::MANIFEST);
        let members = if is_project {
            archive.members("", limits::PROJECT_ITEMS)
        } else {
            archive.members(".sofa", limits::FILES)
        }?;
        let mut files = Vec::new();
        for (index, path) in &members {
            self.progress("Unpacking", files.len() as f32 / members.len() as f32, None).await;
            files.push((path.clone(), archive.unpack(*index).map(|bytes| self.host.keep(&bytes))));
        }
        match (is_project, files.is_empty()) {
            (true, _) => Ok(Opened::Project(files)),
            (_, true) => Err(Refusal::NoSofaInArchive),
            _ => Ok(Opened::Archive(files)),
        }
    }
}
