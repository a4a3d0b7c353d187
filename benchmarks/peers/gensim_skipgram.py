"""gensim's skip-gram on a file of walks. Usage: WALKS.txt OUT.npz DIM THREADS. Prints the training pass' seconds."""

import sys
import time

import numpy as np
from gensim.models import Word2Vec

model = Word2Vec(vector_size=int(sys.argv[3]), window=8, sg=1, min_count=1, sample=0, workers=int(sys.argv[4]))
model.build_vocab(corpus_file=sys.argv[1])
started = time.perf_counter()
model.train(corpus_file=sys.argv[1], total_words=model.corpus_total_words, epochs=1)
print(time.perf_counter() - started)
keys = np.array([key.replace("_", " ") for key in model.wv.index_to_key])
np.savez(sys.argv[2], keys=keys, vectors=model.wv.vectors + model.syn1neg)
