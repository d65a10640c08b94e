//! What handlers take: the model that a path names, and a way to have work done.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::Response;
use serde::Deserialize;
use tokio::time::Instant;
use utoipa::IntoParams;

use super::App;
use super::cost::Cost;
use super::lanes::Work;
use super::payload::Payload;
use super::problem::Problem;
use crate::model::Model;

/// The part of a path that names a model.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct ModelName {
    /// A model's name.
    #[param(example = "yeast")]
    name: String,
}

/// The model that the path names. A request keeps it even if the models are reloaded.
pub struct Named(pub Arc<Model>);

impl Named {
    /// The model, if the path names one that exists.
    pub async fn find(head: &mut Parts, app: &App) -> Option<Arc<Model>> {
        let Path(ModelName { name }) = Path::from_request_parts(head, &()).await.ok()?;
        app.registry().get(&name).ok().cloned()
    }
}

impl FromRequestParts<Arc<App>> for Named {
    type Rejection = Problem;

    async fn from_request_parts(head: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        let path = Path::<ModelName>::from_request_parts(head, app).await;
        // A name that is not UTF-8 is one more unknown name.
        let name = path.map_or_else(|_| char::REPLACEMENT_CHARACTER.into(), |path| path.0.name);
        Ok(Self(Arc::clone(app.registry().get(&name)?)))
    }
}

/// A request whose body is still to be read.
pub struct Call {
    pub app: Arc<App>,
    request: Request,
}

impl FromRequest<Arc<App>> for Call {
    type Rejection = Infallible;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Infallible> {
        Ok(Self { app: Arc::clone(app), request })
    }
}

impl Call {
    /// Receives the body and has a worker do `work`, all before the deadline.
    ///
    /// The work stops if this future is dropped, as it is when the client disconnects.
    pub async fn answer(self, cost: Cost, work: impl Work) -> Result<Response, Problem> {
        let (app, (head, body)) = (&self.app, self.request.into_parts());
        let deadline = app.settings.deadline;
        let answering = async {
            let payload = Payload::receive(app, head, body).await?;
            // Work that waits longer would likely be begun only to be stopped.
            app.lanes.run(cost, payload, work, Instant::now() + deadline / 2).await
        };
        let (mut reply, room) = tokio::time::timeout(deadline, answering).await.map_err(|_| {
            let detail = format!(
                "past the deadline of {} s: send less at a time, use the command line, or start \
                 the server with a longer --deadline",
                deadline.as_secs_f64()
            );
            Problem::new(StatusCode::GATEWAY_TIMEOUT, "deadline_exceeded", detail)
        })??;
        let solves = std::mem::take(&mut reply.solves);
        let mut response = reply.into_response(room);
        response.extensions_mut().insert(solves);
        Ok(response)
    }
}
