//! Checks sign-ups that are posted as JSON. Each worker thread has its own instance of the rules, and all of them ask
//! one set of names in Rust.
//!
//! `cargo run -p service 127.0.0.1:8080` serves on that address. With no address, it shows some requests to itself.

mod demonstration;

use std::collections::HashSet;
use std::io::Read;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{env, thread};

use serde_json::json;
use tiny_http::{Header, Method, Request, Response, Server};

porf::include_js!(rules);

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const WORKERS: usize = 4;
const MAX_BODY: u64 = 64 << 10;

#[derive(Clone, Default)]
struct Names(Arc<Mutex<HashSet<String>>>);

impl rules::Host for Names {
    fn is_taken(&self, _: rules::Context<'_>, name: String) -> porf::Result<bool> {
        Ok(self.0.lock().unwrap().contains(&name))
    }
}

fn answer(request: &mut Request, js: &mut rules::Instance, names: &Names) -> (u16, serde_json::Value) {
    if (request.method(), request.url()) != (&Method::Post, "/signups") {
        return (404, json!({ "error": "post to /signups" }));
    }
    // `Signup` and `Problem` are the interfaces in rules.ts.
    let signup: rules::Signup = match serde_json::from_reader(request.as_reader().take(MAX_BODY)) {
        Ok(signup) => signup,
        Err(error) => return (400, json!({ "error": error.to_string() })),
    };
    match js.validate(&signup) {
        Ok(problems) if !problems.is_empty() => (422, json!({ "problems": problems })),
        Ok(_) if names.0.lock().unwrap().insert(signup.user_name.clone()) => (201, json!(signup)),
        Ok(_) => (409, json!({ "error": "another request has just taken the name" })),
        Err(error) => (500, json!({ "error": error.to_string() })),
    }
}

fn work(server: &Server, mut js: rules::Instance, names: &Names) {
    let json = Header::from_bytes("Content-Type", "application/json").expect("the header is ASCII");
    for mut request in server.incoming_requests() {
        let (status, body) = answer(&mut request, &mut js, names);
        let response = Response::from_string(body.to_string()).with_status_code(status).with_header(json.clone());
        if let Err(error) = request.respond(response) {
            eprintln!("cannot answer: {error}");
        }
    }
}

fn main() -> Result<()> {
    let address = env::args().nth(1);
    let (server, names) = (Arc::new(Server::http(address.as_deref().unwrap_or("127.0.0.1:0"))?), Names::default());
    let options = porf::Options::new().memory_limit(16 << 20).time_limit(Duration::from_secs(2));
    let mut workers = Vec::new();
    for _ in 0..WORKERS {
        let js = rules::Instance::with_options(names.clone(), options.clone())?;
        let (server, names) = (server.clone(), names.clone());
        workers.push(thread::spawn(move || work(&server, js, &names)));
    }
    if address.is_none() {
        return demonstration::run(&server.server_addr().to_string());
    }
    println!("Post sign-ups to http://{}/signups", server.server_addr());
    workers.into_iter().try_for_each(|worker| worker.join().map_err(|_| "a worker has panicked".into()))
}
