configs:
  cm:
    url: https://argocd.example.com
