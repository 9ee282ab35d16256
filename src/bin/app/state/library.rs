use pinnascope::corpus::{Entry, Member, People, Role, Split, SplitError, SplitRule, group};
use pinnascope::project::{FileRecord, name_for};
use pinnascope::simulate;
use pinnascope::study::Study;
use pinnascope::wording::counted;
use std::{collections::BTreeMap, rc::Rc};

/// The user's files, and what follows from them.
#[derive(Clone, Default)]
pub struct Library {
    pub entries: Vec<Rc<Entry>>,
    /// As of the last [`Self::regroup`].
    pub members: Rc<Vec<Member>>,
    /// The roles that the user has given people.
    pub roles: BTreeMap<String, Role>,
    /// Files of a project or of the store whose data are not loaded.
    pub awaited: Rc<Vec<FileRecord>>,
}

impl Library {
    pub fn short_hash(hash: &str) -> String {
        hash.chars().take(10).collect()
    }

    pub fn by_short_hash(&self, short: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.hash.starts_with(short))
    }

    /// Names one entry in an address, even if another has the same bytes.
    pub fn key(entry: &Entry) -> Option<String> {
        Some(name_for(format!("{} {}", entry.reading()?.hash, entry.path)))
    }

    pub fn by_key(&self, key: &str) -> Option<&Member> {
        let entry = self.entries.iter().find(|entry| Self::key(entry).is_some_and(|own| own == key))?;
        self.members.iter().find(|member| member.id == entry.id)
    }

    pub fn entry(&self, id: u32) -> Option<&Rc<Entry>> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    pub fn change(&mut self, id: u32, change: impl FnOnce(&mut Entry)) {
        if let Some(entry) = self.entries.iter_mut().find(|entry| entry.id == id) {
            change(Rc::make_mut(entry));
        }
    }

    pub fn await_file(&mut self, record: FileRecord) {
        let awaited = Rc::make_mut(&mut self.awaited);
        awaited.retain(|other| (&other.hash, &other.path) != (&record.hash, &record.path));
        awaited.push(record);
    }

    /// Grouping looks at all files together, so it is not redone for each one that is read.
    pub fn regroup(&mut self) {
        self.members = Rc::new(group(self.entries.iter().map(Rc::as_ref)));
    }

    pub fn split(&self, rule: SplitRule, seed: u64) -> Result<Split, SplitError> {
        Split::new(self.members.iter(), rule, seed, &self.roles)
    }

    pub fn people(&self, rule: SplitRule, seed: u64) -> Result<People, SplitError> {
        Ok(People::new(&self.split(rule, seed)?, &self.members))
    }

    /// A design, on these files and with the roles that their people were given.
    pub fn study(&self, design: &Study) -> Study {
        let mut study = Study { roles: self.roles.clone(), ..design.on(&self.members) };
        study.roles.retain(|person, _| study.files.iter().any(|file| file.person == *person));
        study
    }

    /// For the header.
    pub fn summary(&self) -> String {
        use itertools::Itertools;
        let people = counted(self.members.iter().map(|member| &member.person).unique().count(), "person");
        match self.members.iter().map(|member| &member.database).unique().collect_vec()[..] {
            [] => "no files".into(),
            [only] if only == pinnascope::corpus::LOOSE => people,
            [only] if only == simulate::DATABASE => format!("{people}, simulated"),
            [only] => format!("{people} of {only}"),
            ref several if several.contains(&&simulate::DATABASE.to_owned()) => {
                format!("{people} in {} databases, one of them simulated", several.len())
            }
            ref several => format!("{people} in {} databases", several.len()),
        }
    }
}
