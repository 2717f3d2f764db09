"""One module a service, each with a `main` that takes its `Service`."""
