{# The features of [features.custom]. #}
