//! The static library that `porf native` links programs with.

#![no_std]

extern crate porf_host;
