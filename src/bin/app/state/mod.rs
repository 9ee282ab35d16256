//! Everything that the page knows, as one value. Components read a snapshot; all change goes through [`update`].

mod job_status;
mod library;
mod route;
mod store;

pub use job_status::{JobStatus, duration};
pub use library::Library;
pub use route::{DeviceChoice, Heard, Route, View};
pub use store::{current, inform, update, warn, watch};

use crate::platform::network::Link;
use crate::workers::Place;
use pinnascope::audio::{GameTrial, Source};
use pinnascope::corpus::{Entry, Member};
use pinnascope::figure::Theme;
use pinnascope::maps::Edit;
use pinnascope::project::{Notes, Settings};
use pinnascope::protocol::{Assess, Checkpoint, Explain, Hearing, Lens, Selection, Trial};
use pinnascope::recipe::{Method, Model, Preset, Recipe};
use pinnascope::spectra::Sound;
use pinnascope::study::{Comparison, RunResult, Study, Survey};
use serde::Deserialize;
use std::{collections::BTreeMap, rc::Rc};

pub const BUNDLED: &str = "bundled";

#[derive(Clone)]
pub struct State {
    pub route: Route,
    pub library: Library,
    /// The bundled ear. It is not one of the user's files, so it never trains.
    pub kemar: Option<Rc<(Entry, Member)>>,
    pub models: Vec<Rc<KeptModel>>,
    pub settings: Settings,
    /// The latest word from the running training.
    pub live: Option<Option<Rc<Checkpoint>>>,
    /// Trainings that stopped early and can go on, by name.
    pub interrupted: BTreeMap<String, Rc<Checkpoint>>,

    /// Until it runs, its files are those that are loaded.
    pub study: Rc<Study>,
    pub saved_studies: BTreeMap<String, Rc<Study>>,
    pub runs: Rc<BTreeMap<String, Rc<RunResult>>>,
    pub run_models: Rc<BTreeMap<String, Rc<Model>>>,
    pub unfinished_runs: BTreeMap<String, Rc<Checkpoint>>,
    /// Each with the key of the run that it is of.
    pub survey: Option<(String, Rc<Survey>)>,
    pub comparison: Option<(String, Rc<Comparison>)>,

    pub jobs: Vec<JobStatus>,
    pub notices: Vec<Notice>,
    /// Where the last job ran, and why.
    pub device: (Place, String),
    pub trials: Vec<(Recipe, Trial)>,
    pub gpu_failed: bool,

    /// The size of each item in the browser's storage.
    pub stored: Rc<BTreeMap<String, u64>>,
    pub restoring: bool,
    pub examples: Vec<Example>,
    /// Links to other origins, until the user decides.
    pub asking: Vec<Link>,

    /// What-if changes to the chosen direction, and whether the A/B switch is at "before".
    pub edits: Vec<Edit>,
    pub edits_bypassed: bool,
    pub source: Source,
    pub user_sound: Option<UserSound>,
    pub volume_db: f32,
    pub game: Vec<GameTrial>,
    pub theme: Theme,
    pub pixel_ratio: f32,
}

#[derive(Clone, PartialEq)]
pub struct KeptModel {
    pub id: String,
    pub model: Rc<Model>,
    pub notes: Notes,
}

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_problem: bool,
}

/// One of the host's own collections.
#[derive(Clone, PartialEq, Deserialize)]
pub struct Example {
    pub name: String,
    pub files: Vec<String>,
}

#[derive(Clone)]
pub struct UserSound {
    pub name: String,
    pub to_play: Source,
    pub for_bursts: Rc<Sound>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            route: Route::default(),
            library: Library::default(),
            kemar: None,
            models: Vec::new(),
            settings: Settings { recipe: Preset::default().recipe(), seed: 0 },
            live: None,
            interrupted: BTreeMap::new(),
            study: Rc::default(),
            saved_studies: BTreeMap::new(),
            runs: Rc::default(),
            run_models: Rc::default(),
            unfinished_runs: BTreeMap::new(),
            survey: None,
            comparison: None,
            jobs: Vec::new(),
            notices: Vec::new(),
            device: (Place::Cpu, String::new()),
            trials: Vec::new(),
            gpu_failed: false,
            stored: Rc::default(),
            restoring: false,
            examples: Vec::new(),
            asking: Vec::new(),
            edits: Vec::new(),
            edits_bypassed: false,
            source: Source::Noise,
            user_sound: None,
            volume_db: -12.0,
            game: Vec::new(),
            theme: Theme::Light,
            pixel_ratio: 1.0,
        }
    }
}

impl State {
    /// The listener on show. One who is named but absent is never replaced by another.
    pub fn listener(&self) -> Option<&Member> {
        match &self.route.listener {
            Some(name) => self.library.by_short_hash(name),
            None => self.kemar.as_ref().map(|kemar| &kemar.1),
        }
    }

    pub fn entry_of(&self, member: &Member) -> Option<&Entry> {
        let kemar = self.kemar.as_ref().map(|kemar| &kemar.0).filter(|entry| entry.id == member.id);
        kemar.or_else(|| self.library.entry(member.id).map(Rc::as_ref))
    }

    pub fn model(&self) -> Option<&Rc<KeptModel>> {
        self.models.iter().find(|kept| kept.id == self.route.model.as_deref().unwrap_or(BUNDLED))
    }

    /// The chosen method if it applies to the model, else the model's default; then the second, if any.
    pub fn methods(&self, model: &Model) -> Vec<Method> {
        let applies = |method: &Method| method.applies_to(&model.plan());
        let first = self.route.method.filter(applies).unwrap_or(model.recipe.default_method());
        [first]
            .into_iter()
            .chain(self.route.second.filter(applies).filter(|second| *second != first))
            .collect()
    }

    pub fn hearing(&self) -> Hearing {
        let sound = match (self.route.sound, &self.user_sound) {
            (Heard::File, Some(own)) => own.for_bursts.clone(),
            (heard, _) => Rc::new(heard.sound()),
        };
        Hearing { pinna_only: self.route.pinna_only, sound }
    }

    /// What Explore shows.
    pub fn cone_request(&self) -> Option<Explain> {
        let model = self.model()?.model.clone();
        let by_filter = model.plan().convolutions().next().is_some_and(|first| first.filters <= 8);
        let lens = Lens::Model {
            methods: self.methods(&model),
            model,
            target: self.route.target(),
            hearing: self.hearing(),
            by_filter,
        };
        Some(Explain {
            member: self.listener()?.clone(),
            selection: Selection::Cone { lateral_deg: self.route.lateral },
            lens,
        })
    }

    pub fn assess_request(&self) -> Option<Assess> {
        let (model, members) = (self.model()?.model.clone(), vec![self.listener()?.clone()]);
        Some(Assess { model, members, hearing: self.hearing() })
    }

    pub fn active_study(&self) -> Rc<Study> {
        if self.study.files.is_empty() {
            Rc::new(self.library.study(&self.study))
        } else {
            self.study.clone()
        }
    }

    pub fn is_paused(&self, job: u32) -> bool {
        self.jobs.iter().any(|status| status.id == job && status.paused)
    }

    pub fn is_running(&self, title: &str) -> bool {
        self.jobs.iter().any(|job| job.title == title)
    }

    /// Returns it with all that was known of the same model, under a name that no other has.
    pub fn keep_model(&mut self, mut kept: KeptModel) -> KeptModel {
        match self.models.iter_mut().find(|other| other.id == kept.id) {
            Some(place) => {
                kept.notes.fill_from(&place.notes);
                kept.notes.name.clone_from(&place.notes.name);
                *place = Rc::new(KeptModel { model: place.model.clone(), ..kept.clone() });
            }
            None => {
                if self.models.iter().any(|other| other.notes.name == kept.notes.name) {
                    kept.notes.name = format!("{} ({:.4})", kept.notes.name, kept.id);
                }
                self.models.push(Rc::new(kept.clone()));
            }
        }
        kept
    }

    /// Whether every file that has been added or stored so far has been read.
    pub fn has_read_all(&self) -> bool {
        !self.restoring && self.library.entries.iter().all(|entry| entry.outcome.is_some())
    }

    /// The latest survey and comparison, as far as they are of this study's runs.
    pub fn analyses_of(&self, study: &Study) -> (Option<Rc<Survey>>, Option<Rc<Comparison>>) {
        let runs = study.runs();
        let is_its = |key: &String| runs.iter().any(|run| run.key == *key);
        (
            self.survey.clone().filter(|(key, _)| is_its(key)).map(|(_, survey)| survey),
            self.comparison.clone().filter(|(key, _)| is_its(key)).map(|(_, comparison)| comparison),
        )
    }
}
