//! The script tests and the test262 runner of Tack.
