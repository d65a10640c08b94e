//! The routes under `/v1`.

mod models;
mod predictions;

use std::sync::Arc;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;

pub fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(models::list_models))
        .routes(routes!(models::model_card))
        .routes(routes!(models::model_genes))
        .routes(routes!(models::model_example))
        .routes(routes!(predictions::predict))
        .routes(routes!(predictions::screen))
        .routes(routes!(predictions::features))
}
