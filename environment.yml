name: perceptron-lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.18
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - jinja2
  - jupyterlab>=4.2
  - matplotlib>=3.8
  - nbformat>=5.10
  - numba>=0.61
  - numpy>=2.0
  - platformdirs
  - psutil
  - scipy>=1.15
  - tqdm
  # for the tests
  - nbval>=0.11
  - notebook>=7
  - pandas
  - pytest>=8
  - scikit-learn>=1.5
  - pip
  - pip:
      - -e .[paper]
