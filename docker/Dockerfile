FROM python:3.15-slim

COPY pyproject.toml README.md LICENSE /source/
COPY kgembed /source/kgembed
COPY loaders /source/loaders
COPY cypher /source/cypher
RUN pip install --no-cache-dir uv \
    && uv pip install --system --no-cache --compile-bytecode --torch-backend cpu /source \
    && useradd --create-home kgembed

USER kgembed
WORKDIR /home/kgembed
ENTRYPOINT ["kgembed"]
CMD ["--help"]
