# Never built: see docs/deployment.md.
FROM python:3.11-slim

# PyPI's torch brings CUDA. The CPU image takes the smaller build first.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir ${TORCH_INDEX:+--index-url $TORCH_INDEX} "$(grep '^torch==' requirements.txt)" \
    && pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . && useradd kikkake && install -d -o kikkake /data

USER kikkake
ENV KIKKAKE_HOME=/data HF_HOME=/data/models
VOLUME /data
EXPOSE 8765
CMD ["kikkake", "serve", "--host", "0.0.0.0", "--no-links"]
