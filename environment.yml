# conda env create -f environment.yml && conda activate rosim && rosim lab
name: rosim
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  # The saved outputs hold for one NumPy series: see pyproject.toml.
  - numpy=2.4
  - beautifulsoup4>=4.13.5
  - python-fastjsonschema>=2.19
  - formulaic>=1.2
  - ipykernel>=6.29.5
  - ipython>=8.24
  - ipywidgets>=8.1.3
  - jinja2>=3.1
  - joblib>=1.4
  - jupyter_client>=8.9
  - jupyterlab>=4.4
  - matplotlib-base>=3.10
  - mistune>=3
  - nbclient>=0.10
  - nbformat>=5.10.4
  - pandas>=3.0
  - pillow>=10.1
  - pooch>=1.8.2
  - pygments>=2.15
  - python-calamine>=0.3
  - scipy>=1.15
  - threadpoolctl>=3.5
  - tqdm>=4.66.4
  # For the tests
  - hypothesis>=6.130
  - nbval>=0.11
  - pytest>=8.3
  - pytest-xdist>=3.8
  - statsmodels>=0.14.6
  - websocket-client>=1.7
  - pip
  - pip:
      - arch>=8
      - playwright>=1.50
      - sphinx-mathjax-offline==0.0.2
      - sphinx-revealjs>=3.2,<4
      - -e .
