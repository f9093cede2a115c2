import pad from "not-installed";
import "node:fs";
