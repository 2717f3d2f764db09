"""Programs that run beside the services: batch jobs and the trace collector."""
