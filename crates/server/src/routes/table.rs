//! Routes with their descriptions. Making those takes 9 MB, so it waits until someone asks for the schema.

use std::sync::Arc;

use axum::{
    Router,
    extract::{DefaultBodyLimit, Request, State},
    handler::Handler,
    response::Response,
    routing::{MethodFilter, on},
};
use futures_util::future::BoxFuture;
use utoipa::openapi::{HttpMethod, OpenApi};

use crate::http::App;

/// The routes of handlers that have `#[utoipa::path]`.
macro_rules! routes {
    ($($handler:ident),+ $(,)?) => {{
        #[derive(utoipa::OpenApi)]
        #[openapi(paths($($handler),+))]
        struct Description;
        let routes = Routes::described_by(<Description as utoipa::OpenApi>::openapi);
        pastey::paste! { routes$(.with::<[<__path_ $handler>], _>($handler))+ }
    }};
}
pub(super) use routes;

/// A handler without its own type. The compiler proves a handler's future `Send` anew in each generic function
/// that it passes through, and axum's many would add a minute to the build.
type Answer = Arc<dyn Fn(Request, Arc<App>) -> Answering + Send + Sync>;
type Answering = BoxFuture<'static, Response>;

#[derive(Default)]
pub struct Routes {
    pub router: Router<Arc<App>>,
    descriptions: Vec<fn() -> OpenApi>,
}

impl Routes {
    pub fn described_by(description: fn() -> OpenApi) -> Self {
        Self { descriptions: vec![description], ..Self::default() }
    }

    pub fn with<P: utoipa::Path, T>(self, handler: impl Handler<T, Arc<App>, Future = Answering>) -> Self {
        let answer: Answer = Arc::new(move |request, app| handler.clone().call(request, app));
        self.answering(&P::path(), P::methods(), answer)
    }

    fn answering(mut self, path: &str, methods: Vec<HttpMethod>, answer: Answer) -> Self {
        let handler = move |State(app), request: Request| answer(request, app);
        for method in methods {
            self.router = self.router.route(path, on(filter_for(method), handler.clone()));
        }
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
        self.descriptions.iter().fold(schema, |all, describe| all.merge_from(describe()))
    }
}

fn filter_for(method: HttpMethod) -> MethodFilter {
    match method {
        HttpMethod::Get => MethodFilter::GET,
        HttpMethod::Put => MethodFilter::PUT,
        HttpMethod::Post => MethodFilter::POST,
        HttpMethod::Head => MethodFilter::HEAD,
        HttpMethod::Patch => MethodFilter::PATCH,
        HttpMethod::Trace => MethodFilter::TRACE,
        HttpMethod::Delete => MethodFilter::DELETE,
        HttpMethod::Options => MethodFilter::OPTIONS,
    }
}
