"""One module per source: a file in, a `kgembed.source.Source` out."""
