// The entry point of aht in tests.
import "./doubles.ts";
import "../../src/main.ts";
