"""What every service shares: flags, telemetry, an HTTP server and clients."""
