"""Programs that run beside the services: batch jobs, the partners' APIs and the trace collector."""
