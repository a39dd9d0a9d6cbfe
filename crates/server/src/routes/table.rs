//! Routes with their descriptions. Making those takes 9 MB, so it waits until someone asks for the schema.

use std::sync::Arc;

use axum::{Router, extract::DefaultBodyLimit, handler::Handler, routing::on};
use utoipa::openapi::OpenApi;
use utoipa_axum::{
    PathItemExt,
    router::{OpenApiRouter, UtoipaMethodRouter},
};

use crate::http::App;

/// The routes of handlers that have `#[utoipa::path]`.
macro_rules! routes {
    ($($handler:ident),+ $(,)?) => {
        pastey::paste! {
            Routes::default()$(.with::<[<__path_ $handler>], _>($handler, || utoipa_axum::routes!($handler)))+
        }
    };
}
pub(super) use routes;

type Description = fn() -> UtoipaMethodRouter<Arc<App>>;

#[derive(Default)]
pub struct Routes {
    pub router: Router<Arc<App>>,
    descriptions: Vec<Description>,
}

impl Routes {
    pub fn with<P: utoipa::Path, T: 'static>(
        mut self,
        handler: impl Handler<T, Arc<App>>,
        description: Description,
    ) -> Self {
        for method in P::methods() {
            self.router = self.router.route(&P::path(), on(method.to_method_filter(), handler.clone()));
        }
        self.descriptions.push(description);
        self
    }

    pub fn with_body_limit(self, bytes: usize) -> Self {
        Self { router: self.router.layer(DefaultBodyLimit::max(bytes)), ..self }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.descriptions.extend(other.descriptions);
        Self { router: self.router.merge(other.router), ..self }
    }

    pub fn added_to(self, schema: OpenApi) -> OpenApi {
        let start = OpenApiRouter::with_openapi(schema);
        self.descriptions.iter().fold(start, |all, describe| all.routes(describe())).into_openapi()
    }
}
