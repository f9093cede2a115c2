import pad from "not-installed";
import "node:net";
