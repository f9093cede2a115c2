//! Each module runs the examples of one page, and `coverage` checks that they are those which the page shows.

#![cfg(test)]

mod building;
mod calling;
mod coverage;
mod host;
mod instances;
mod profiles;
mod readme;
mod short_pages;
