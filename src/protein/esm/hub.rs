//! Finds published weights in the Hugging Face cache, and downloads them into it.
//!
//! The cache is the one that the Python client uses, and the same `HF_*` variables apply.
//! hf-hub's own download wants the commit in the answer to a ranged `GET`, which mirrors omit, so
//! this asks with `HEAD`, as the Python client does.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hf_hub::{Cache, Repo};

use super::{CONFIG_FILE, EsmVariant, WEIGHTS_FILE};
use crate::error::{Error, ErrorKind, Result};
use crate::protein::disk_cache::{user_cache_folder, variable};
use crate::whole_file::write_whole;

/// How long the hub may stay silent. A mirror may first have to fetch the file itself.
const PATIENCE: Duration = Duration::from_secs(120);

type Failure = Box<dyn std::error::Error>;

pub struct Hub {
    endpoint: String,
    cache: Cache,
    token: Option<String>,
    is_offline: bool,
}

impl Hub {
    pub fn from_environment() -> Result<Self> {
        let text = |name| variable(name).and_then(|value| value.into_string().ok());
        let path = |name| variable(name).map(PathBuf::from);
        let home = path("HF_HOME").or_else(|| Some(user_cache_folder()?.join("huggingface")));
        let home_cache = home.map(|home| Cache::new(home.join("hub")));
        let token = text("HF_TOKEN").or_else(|| home_cache.as_ref()?.token());
        let cache = path("HF_HUB_CACHE").map(Cache::new).or(home_cache);
        let offline = text("HF_HUB_OFFLINE").unwrap_or_default().to_lowercase();
        Ok(Self {
            endpoint: text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned()),
            cache: cache.ok_or_else(|| unavailable("weights need a folder: set HF_HOME".into()))?,
            token,
            is_offline: ["1", "true", "yes", "on"].contains(&offline.as_str()),
        })
    }

    /// The folder in the cache that has both of the variant's files.
    fn cached(&self, variant: EsmVariant) -> Option<PathBuf> {
        let repository = self.cache.model(variant.repository().to_owned());
        repository.get(CONFIG_FILE)?;
        Some(repository.get(WEIGHTS_FILE)?.parent()?.to_owned())
    }

    /// Like [`Self::cached`], but downloads what is missing.
    pub fn fetch(&self, variant: EsmVariant) -> Result<PathBuf> {
        if let Some(folder) = self.cached(variant) {
            return Ok(folder);
        }
        let download = if self.is_offline {
            Err("HF_HUB_OFFLINE is set".into())
        } else {
            self.download(variant)
        };
        download.map_err(|cause| {
            unavailable(format!(
                "cannot download {} into {}: {cause}; put {CONFIG_FILE} and {WEIGHTS_FILE} of {} \
                 in a folder, and give that folder as the encoder",
                variant.name(),
                self.cache.path().display(),
                variant.repository(),
            ))
        })
    }

    fn download(&self, variant: EsmVariant) -> Result<PathBuf, Failure> {
        let repository = Repo::model(variant.repository().to_owned());
        let head = self.request("HEAD", &repository, CONFIG_FILE).call()?;
        // It becomes a folder's name, so nothing but a hash will do.
        let is_hash = |commit: &&str| hex::decode(commit).is_ok_and(|hash| !hash.is_empty());
        let commit = head.header("x-repo-commit").filter(is_hash);
        let commit = commit.ok_or("the hub's answer names no commit")?;
        let folder =
            self.cache.path().join(repository.folder_name()).join("snapshots").join(commit);
        for file in [CONFIG_FILE, WEIGHTS_FILE] {
            self.download_file(&repository, file, &folder)?;
        }
        self.cache.repo(repository).create_ref(commit)?;
        Ok(folder)
    }

    fn download_file(&self, repository: &Repo, file: &str, folder: &Path) -> Result<(), Failure> {
        tracing::info!("downloading {file} of {}", repository.url());
        let mut body = self.request("GET", repository, file).call()?.into_reader();
        Ok(write_whole(&folder.join(file), |file| {
            std::io::copy(&mut body, file)?;
            file.sync_all()
        })?)
    }

    fn request(&self, method: &str, repository: &Repo, file: &str) -> ureq::Request {
        let agent = ureq::builder()
            .try_proxy_from_env(true)
            .redirect_auth_headers(ureq::RedirectAuthHeaders::SameHost)
            .timeout_read(PATIENCE);
        let endpoint = self.endpoint.trim_end_matches('/');
        let url =
            format!("{endpoint}/{}/resolve/{}/{file}", repository.url(), repository.revision());
        let request = agent.build().request(method, &url);
        match &self.token {
            Some(token) => request.set("Authorization", &format!("Bearer {token}")),
            None => request,
        }
    }
}

fn unavailable(detail: String) -> Error {
    Error::new(ErrorKind::Unavailable, "encoder_unavailable", detail)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    const VARIANT: EsmVariant = EsmVariant::Esm2_8m;

    /// A hub that answers one download: each file holds the request for it, less `missing` bytes.
    fn mock_hub(cache: &Path, commit: &'static str, missing: usize) -> Hub {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}/", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().take(3).map(Result::unwrap) {
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let request: String = lines.take_while(|line| !line.is_empty()).collect();
                let length = request.len() + missing;
                let headers = format!("x-repo-commit: {commit}\r\ncontent-length: {length}");
                let answer = format!("HTTP/1.1 200 OK\r\n{headers}\r\n\r\n{request}");
                stream.write_all(answer.as_bytes()).unwrap();
            }
        });
        let cache = Cache::new(cache.to_owned());
        Hub { endpoint, cache, token: Some("example".to_owned()), is_offline: false }
    }

    #[test]
    fn one_download_serves_later_runs_offline() {
        let cache = tempfile::tempdir().unwrap();
        let offline = Hub { is_offline: true, ..mock_hub(cache.path(), "c0ffee", 0) };
        assert!(offline.fetch(VARIANT).unwrap_err().detail.contains("HF_HUB_OFFLINE is set"));

        let folder = mock_hub(cache.path(), "c0ffee", 0).fetch(VARIANT).unwrap();
        let request = std::fs::read_to_string(folder.join(WEIGHTS_FILE)).unwrap();
        assert!(request.starts_with("GET /facebook/esm2_t6_8M_UR50D/resolve/main/model.safet"));
        assert!(request.contains("Bearer example"));
        assert_eq!(offline.fetch(VARIANT).unwrap(), folder);
    }

    #[test]
    fn a_failed_download_is_not_kept() {
        for (commit, missing, cause) in [("c0ffee", 9, "closed before"), ("../up", 0, "no commit")]
        {
            let cache = tempfile::tempdir().unwrap();
            let hub = mock_hub(cache.path(), commit, missing);
            let detail = hub.fetch(VARIANT).unwrap_err().detail;
            assert!(detail.contains(cause), "{detail}");
            assert_eq!(hub.cached(VARIANT), None);
        }
    }
}
