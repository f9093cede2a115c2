//! The heap, collector, objects and built-ins that porf programs link.
