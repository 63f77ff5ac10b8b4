"""Making what leaves the firm, and handing it over: plain values in, bytes out."""
