import { getter, nothing } from "generator";

// The build warns, and the package does without.
throw getter(["a", "b"].join(""))({ ab: "read" }) + " " + nothing();
