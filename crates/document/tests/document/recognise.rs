use healthpad_document::recognise::is_config;

#[test]
fn a_configuration_is_known_even_with_a_misspelt_key() {
    for text in [
        "data:\n  resource.customization.health.a.io_Oven: x\n",
        "\u{feff}data:\r\n  'Resources.customisations': x\r\n",
        "data: {url: x, resource.customizations.health.Oven: x}\n",
        "spec:\n  ResourceHealthChecks:\n  - kind: Oven\n",
        "{\"data\": {\"resource.customization.health.Oven\": \"x\"}}",
        "- op: add\n  path: /data/resource.customization.health.Oven\n",
        "files:\n- resource.customizations.health.Oven=oven.lua\n",
        "metadata:\n  name: argocd-cm\ndata:\n  oven: return { status = 'Healthy' }\n",
    ] {
        assert!(is_config(text), "{text}");
    }
    for text in [
        "-- resource.customizations.health.Oven: |\nreturn {}\n",
        "resourceCustomizations = obj.spec:get()\nreturn {}\n",
        "# resource.customizations: |\na: b\n",
        "kind: Application\nstatus:\n  resourceHealthSource: appTree\n",
        "kind: Kustomization\nresources:\n- health.yaml\n",
    ] {
        assert!(!is_config(text), "{text}");
    }
}
