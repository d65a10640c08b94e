//! Models by name: those built into the program, and those in a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::Model;
use crate::error::{Error, ErrorKind, Result, quoted};

/// The names and bytes of the models that a program carries.
pub type BuiltIn = &'static [(&'static str, &'static [u8])];

/// A set of loaded models.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    built_in: IndexMap<String, Arc<Model>>,
    folder: Option<PathBuf>,
    /// The folder's models, which take the place of built-in ones of the same name.
    own: IndexMap<String, Arc<Model>>,
}

impl Registry {
    /// Loads every model, and fails if any cannot be loaded.
    pub fn load(built_in: BuiltIn, folder: Option<&Path>) -> Result<Self> {
        let models = built_in.par_iter().map(|(name, bytes)| Model::from_bytes(name, bytes));
        let models = models.collect::<Result<Vec<_>>>()?.into_iter();
        let built_in = models.map(|model| (model.name.clone(), Arc::new(model))).collect();
        let empty = Self { built_in, folder: folder.map(Path::to_owned), own: IndexMap::new() };
        let (registry, errors) = empty.reloaded();
        errors.into_iter().next().map_or(Ok(registry), Err)
    }

    /// Loads just one model: the folder's or a built-in one of this name, or the file at this path.
    pub fn load_one(name: &str, built_in: BuiltIn, folder: Option<&Path>) -> Result<Model> {
        let in_folder = folder.map(|folder| folder.join(format!("{name}.safetensors")));
        if let Some(path) = in_folder.filter(|path| path.exists()) {
            Model::open(&path)
        } else if let Some((name, bytes)) = built_in.iter().find(|(other, _)| *other == name) {
            Model::from_bytes(name, bytes)
        } else if Path::new(name).exists() {
            Model::open(Path::new(name))
        } else {
            Err(unknown(name, "neither a file nor a model", built_in.iter().map(|(name, _)| *name)))
        }
    }

    /// The same registry with its folder read again. A file that fails to load leaves the model
    /// that it was to replace, and its error is returned.
    pub fn reloaded(&self) -> (Self, Vec<Error>) {
        let paths = match self.folder.as_deref().map(model_files).transpose() {
            Ok(paths) => paths.unwrap_or_default(),
            Err(error) => return (self.clone(), vec![error]),
        };
        let (mut own, mut errors) = (IndexMap::new(), Vec::new());
        for path in paths {
            let name = Model::name_of(&path);
            let model = match (Model::open(&path), self.own.get(&name)) {
                // An unchanged model keeps what it has already computed.
                (Ok(new), Some(old)) if new.digest == old.digest => Some(Arc::clone(old)),
                (Ok(new), _) => Some(Arc::new(new)),
                (Err(error), old) => {
                    errors.push(error);
                    old.cloned()
                }
            };
            own.extend(model.map(|model| (name, model)));
        }
        (Self { own, ..self.clone() }, errors)
    }

    /// The model of this name.
    pub fn get(&self, name: &str) -> Result<&Arc<Model>> {
        let model = self.own.get(name).or_else(|| self.built_in.get(name));
        model.ok_or_else(|| unknown(name, "no model", self.models().map(|model| &*model.name)))
    }

    /// Every model, the built-in ones first.
    pub fn models(&self) -> impl Iterator<Item = &Arc<Model>> {
        let built_in = self.built_in.values().filter(|model| !self.own.contains_key(&model.name));
        built_in.chain(self.own.values())
    }

    /// What the user should know about the folder's models.
    pub fn warnings(&self) -> Vec<String> {
        let replaced = self.own.keys().filter(|name| self.built_in.contains_key(*name));
        replaced
            .map(|name| format!("{name}.safetensors takes the place of the built-in model {name}"))
            .collect()
    }
}

fn unknown<'a>(name: &str, is: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let detail = format!(
        "{} is {is}; the models are {}",
        quoted(name),
        known.collect::<Vec<_>>().join(", ")
    );
    Error::new(ErrorKind::NotFound, "unknown_model", detail)
}

fn model_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|cause| {
        Error::unusable("unreadable_model", format!("{}: {cause}", folder.display()))
    })?;
    // Hidden files are editors' and file systems' own, such as macOS's `._name`.
    let is_hidden = |path: &Path| Model::name_of(path).starts_with('.');
    paths.retain(|path| {
        path.extension().is_some_and(|extension| extension == "safetensors") && !is_hidden(path)
    });
    paths.sort();
    Ok(paths)
}
