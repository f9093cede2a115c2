//! A client for the service.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;

use crate::Result;

/// Gives the status and the body of the response.
fn post(address: &str, body: &str) -> Result<(String, String)> {
    let (mut stream, mut response) = (TcpStream::connect(address)?, String::new());
    write!(stream, "POST /signups HTTP/1.0\r\nContent-Length: {}\r\n\r\n{body}", body.len())?;
    stream.read_to_string(&mut response)?;
    let (head, body) = response.split_once("\r\n\r\n").ok_or("the response has no body")?;
    Ok((head.split(' ').nth(1).ok_or("the response has no status")?.into(), body.into()))
}

pub fn run(address: &str) -> Result<()> {
    for body in [
        r#"{"userName":"ada","email":"ada@example.org","plan":"free"}"#,
        r#"{"userName":"ada","email":"ada@","plan":"team","seats":2.5}"#,
        r#"{"userName":"grace","email":"grace@example.org","plan":"gold"}"#,
    ] {
        let (status, answer) = post(address, body)?;
        println!("{body}\n  {status} {answer}");
    }

    let sign_up = |number: usize| {
        let body = format!(r#"{{"userName":"user{}","email":"user@example.org","plan":"free"}}"#, number % 4);
        post(address, &body).map(|(status, _)| usize::from(status == "201"))
    };
    let created = thread::scope(|scope| {
        let clients: Vec<_> = (0..12).map(|number| scope.spawn(move || sign_up(number))).collect();
        clients.into_iter().map(|client| client.join().map_err(|_| "a client has panicked")?).sum::<Result<usize>>()
    })?;
    println!("Of 12 requests at once for 4 names, {created} succeeded.");
    Ok(())
}
