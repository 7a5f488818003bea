"""One encoder-decoder and one beam search. This package needs only torch and transformers."""
