# One image for the code location, the webserver, the daemon and Dask. See docs/deployment.md.
FROM python:3.14-slim

# LightGBM needs OpenMP.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*

COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[dask,postgres]" && rm -rf /src

# A new named volume takes its owner from the folder that it is mounted on.
RUN useradd --create-home --uid 1000 marquee \
    && mkdir -p /marquee/input /marquee/home/dagster \
    && chown -R marquee /marquee
USER marquee
WORKDIR /marquee
ENV MARQUEE_DATA=/marquee/input MARQUEE_HOME=/marquee/home PYTHONUNBUFFERED=1

CMD ["marquee", "--help"]
